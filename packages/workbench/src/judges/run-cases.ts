import fs from "node:fs"
import path from "node:path"
import type { Decision, DecisionModel, Example } from "@village/core/decision/decision-model"
import type { Case } from "@village/core/judges/case"
import { Invalid } from "@village/core/problems/problem"
import { casesPath, judgeExamples, learnsFromCases } from "@village/workspace/cases"
import * as Effect from "effect/Effect"
import { readCases } from "../cases/cases-reader.ts"
import { foldsOf } from "../scoring/folds.ts"
import { reportOn, type TestReport, type CaseDecisions } from "../scoring/report.ts"
import { openAnswerCache } from "./answer-cache.ts"
import { type LoadedJudge, caseScopeOf } from "./loaded-judge.ts"

export interface TestOptions {
  /** Calls for each case. More than one are all made anew, since their point is to differ. */
  readonly repeat: number
  readonly concurrency: number
  /** Ask again even where an answer is cached. */
  readonly fresh: boolean
  readonly onAnswer: () => void
}

export interface TestResult extends TestReport {
  /** Some cases are among those that the model learns from, and were held out in turn. */
  readonly crossValidated: boolean
  readonly usage: {
    readonly calls: number
    readonly cached: number
    readonly inputTokens: number
    readonly outputTokens: number
  }
}

/** The judge's own cases, or those of another file. There is at least one. */
export const casesFor = Effect.fnUntraced(function* (
  loaded: LoadedJudge,
  other?: string,
): Effect.fn.Return<ReadonlyArray<Case>, Invalid> {
  const { workspace, id } = loaded
  const source = { file: other ?? path.join(workspace.dir, casesPath(id)), path: other ?? casesPath(id) }
  const unwritten = other === undefined && !fs.existsSync(source.file)
  const cases = unwritten ? [] : yield* readCases({ ...source, ...caseScopeOf(loaded) })
  if (cases.length > 0) return cases
  const fix = 'a case is a line like { "message": "…", "expect": { "to": ["servant"] } }; --cases FILE also reads CSV'
  return yield* new Invalid({
    problems: [{ path: source.path, message: unwritten ? "there is no such file" : "there are no cases in it", fix }],
  })
})

export const testJudge = Effect.fnUntraced(function* (
  loaded: LoadedJudge,
  model: DecisionModel,
  cases: ReadonlyArray<Case>,
  { repeat, concurrency, fresh, onAnswer }: TestOptions,
): Effect.fn.Return<TestResult, Invalid> {
  const { workspace, file } = loaded
  const learns = learnsFromCases(workspace)
  // What a model that learns says depends on its examples too, and it costs nothing to ask.
  const cache = learns ? undefined : yield* openAnswerCache(loaded)
  const examples = learns ? yield* judgeExamples(workspace.dir, loaded) : []
  const usage = { calls: 0, cached: 0, inputTokens: 0, outputTokens: 0 }

  const ask = Effect.fnUntraced(
    function* (message: string, known: ReadonlyArray<Example>): Effect.fn.Return<Decision, Invalid> {
      const answers = fresh || repeat > 1 ? undefined : cache?.get(message)
      usage[answers ? "cached" : "calls"]++
      if (answers) return { decided: true, answers, inputTokens: 0, outputTokens: 0 }
      const decision = yield* model.decide({
        state: { message },
        questions: file.questions,
        examples: Effect.succeed(known),
      })
      usage.inputTokens += decision.inputTokens
      usage.outputTokens += decision.outputTokens
      if (cache && decision.decided) yield* cache.put(message, decision.answers)
      return decision
    },
    Effect.tap(() => Effect.sync(onAnswer)),
  )

  const folds = foldsOf(cases, examples)
  const trials = yield* Effect.forEach(folds, (fold) => {
    const trial = (each: Case): Effect.Effect<CaseDecisions, Invalid> =>
      Effect.map(Effect.replicateEffect(ask(each.message, fold.examples), repeat), (decisions) => ({
        case: each,
        decisions,
      }))
    return Effect.forEach(fold.cases, trial, { concurrency })
  })
  return {
    ...reportOn(
      file,
      trials.flat().toSorted((a, b) => a.case.line - b.case.line),
    ),
    crossValidated: folds.some((fold) => fold.examples !== examples),
    usage,
  }
})
