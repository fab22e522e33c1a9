// A judge's cases on disk.
import { statSync } from "node:fs"
import path from "node:path"
import type { Example } from "@village/core/decision/decision-model"
import type { JudgeFile } from "@village/core/judges/judge"
import type { Invalid } from "@village/core/problems/problem"
import * as Effect from "effect/Effect"
import type * as Exit from "effect/Exit"

/** From the workspace. */
export const casesPath = (id: string): string => `judges/${id}/cases.jsonl`

interface Reading {
  readonly stamp: string
  readonly examples: Promise<Exit.Exit<ReadonlyArray<Example>, Invalid>>
}

const NONE: ReadonlyArray<Example> = []
const readings = new WeakMap<JudgeFile, Reading>()

/** What a model that learns can learn from: the same array for as long as the judge and its cases are unchanged. */
export const judgeExamples = (
  dir: string,
  { id, file: judge }: { readonly id: string; readonly file: JudgeFile },
): Effect.Effect<ReadonlyArray<Example>, Invalid> =>
  Effect.suspend(() => {
    const file = path.join(dir, casesPath(id))
    const stats = statSync(file, { throwIfNoEntry: false })
    if (!stats) return Effect.succeed(NONE)
    const stamp = `${stats.ino} ${stats.size} ${stats.ctimeMs}`
    // The reading is a promise of its own, so that callers share it and no one's cancellation spoils it.
    if (readings.get(judge)?.stamp !== stamp) readings.set(judge, { stamp, examples: read(file, casesPath(id), judge) })
    return Effect.flatten(Effect.promise(() => readings.get(judge)!.examples))
  })

async function read(file: string, shownAs: string, judge: JudgeFile): Reading["examples"] {
  const { readCases, examplesOf } = await import("./cases-reader.ts")
  // A label for a question that has since been dropped teaches nothing, and must not stop the judge.
  const cases = readCases({ file, path: shownAs, questions: judge.questions, unasked: "ignore" })
  return Effect.runPromiseExit(Effect.map(cases, examplesOf))
}
