// A judge's past calls, out of the journal.
import type { Questions } from "@village/core/decision/question"
import { judgePath } from "@village/core/judges/judge"
import { parseJudgeFile } from "@village/core/judges/parse"
import type { JournalError } from "@village/store/journal/database"
import type { Store } from "@village/store/journal/journal"
import { forEachPageOfCalls } from "@village/store/journal/judge-calls"
import { readWorkspace } from "@village/store/journal/workspaces"
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import { Replay, type ReplayReport } from "../scoring/replay.ts"
import type { LoadedJudge } from "./loaded-judge.ts"

/** Runs the stored answers of every decided call through this version of the judge. No model is called. */
export const replayJudge = Effect.fnUntraced(function* (
  { id, file }: LoadedJudge,
  store: Store,
): Effect.fn.Return<ReplayReport, JournalError> {
  const replay = new Replay(file)
  // Each request keeps the workspace that it saw, and so the words in which its questions were put.
  const wordings = new Map<string, Questions>()
  const wordingIn = Effect.fnUntraced(function* (digest: string) {
    const then = parseJudgeFile(judgePath(id), (yield* readWorkspace(store, digest))[judgePath(id)] ?? "")
    const questions: Questions = Result.isSuccess(then) ? then.success.questions : new Map()
    wordings.set(digest, questions)
    return questions
  })

  yield* forEachPageOfCalls(
    store,
    id,
    Effect.fnUntraced(function* (calls) {
      for (const { request, workspace, answers, to } of calls) {
        const questions = wordings.get(workspace) ?? (yield* wordingIn(workspace))
        replay.add({ request, questions, answers, to })
      }
    }),
  )
  return replay.report()
})
