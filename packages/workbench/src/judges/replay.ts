// A judge's past calls, out of the journal.
import type { Questions } from "@village/core/decision/question"
import { parseJson } from "@village/core/json/syntax"
import { factsOfCall } from "@village/core/judges/call-facts"
import { destinationIn } from "@village/core/judges/evaluate"
import { type JudgeFile, judgePath } from "@village/core/judges/judge"
import { parseJudgeFile } from "@village/core/judges/parse"
import type { WorkspaceFiles } from "@village/core/workspace/workspace"
import { WORLD_PATH } from "@village/core/world/layout"
import type { JournalError } from "@village/store/journal/database"
import type { Store } from "@village/store/journal/journal"
import { forEachPageOfCalls } from "@village/store/journal/judge-calls"
import { readWorkspace } from "@village/store/journal/workspaces"
import * as Effect from "effect/Effect"
import * as Predicate from "effect/Predicate"
import * as Result from "effect/Result"
import { Replay, type ReplayReport } from "../scoring/replay.ts"
import type { LoadedJudge } from "./loaded-judge.ts"

/** What a request's workspace said of a judge. */
interface Before {
  readonly file: JudgeFile | undefined
  readonly timeZone: string | undefined
}

export function beforeIn(files: WorkspaceFiles, id: string): Before {
  const world = Result.getOrUndefined(parseJson(WORLD_PATH, files[WORLD_PATH] ?? ""))
  return {
    file: Result.getOrUndefined(parseJudgeFile(judgePath(id), files[judgePath(id)] ?? "")),
    timeZone: Predicate.isObject(world) && Predicate.isString(world.timeZone) ? world.timeZone : undefined,
  }
}

const NO_QUESTIONS: Questions = new Map()

/** Runs the stored answers and facts of every decided call through this version of the judge. No model is called. */
export const replayJudge = Effect.fnUntraced(function* (
  { id, file }: LoadedJudge,
  store: Store,
): Effect.fn.Return<ReplayReport, JournalError> {
  const replay = new Replay(file)
  // Each request keeps the workspace that it saw, and so the words in which its questions were put.
  const befores = new Map<string, Before>()

  yield* forEachPageOfCalls(
    store,
    { id, withFacts: file.facts.size > 0 },
    Effect.fnUntraced(function* (calls) {
      for (const { request, conversation, created, workspace, route, answers, facts } of calls) {
        if (!befores.has(workspace)) befores.set(workspace, beforeIn(yield* readWorkspace(store, workspace), id))
        const { file: old, timeZone } = befores.get(workspace)!
        const { rule, attempt } = route
        replay.add({
          request,
          conversation,
          questions: old?.questions ?? NO_QUESTIONS,
          answers,
          facts: factsOfCall(file, { given: facts, time: created, timeZone, attempt }),
          outsideThen: attempt === undefined,
          to: destinationIn(route),
          then: route.then,
          stayed: typeof rule === "number" && old?.rules[rule - 1]?.do === "stay",
        })
      }
    }),
  )
  return replay.report()
})
