import { decodeJson } from "@village/core/json/decode"
import { limits } from "@village/core/limits"
import { type Invalid, invalid } from "@village/core/problems/problem"
import { defaultReviewSettings, ReviewSettings } from "@village/core/world/review-settings"
import { World } from "@village/core/world/world"
import { DataSet, tuningSet } from "@village/gates/evaluation/data-set"
import { Observed } from "@village/gates/evaluation/promotion"
import { evaluationReport } from "@village/gates/evaluation/report"
import { offlineAssessor, runTrials } from "@village/gates/evaluation/run-trials"
import { loadStandalone, type Overrides } from "@village/gates/gate-run/standalone"
import { openJournal } from "@village/village/open/journal"
import { openModels } from "@village/village/open/models"
import { readText, writeTextAtomically } from "@village/workspace/text-file"
import type * as Command from "effect/cli/Command"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as Random from "effect/Random"
import * as Result from "effect/Result"
import * as Schema from "effect/Schema"
import type { Handler } from "../program/lazy.ts"
import { printJson } from "../terminal/output.ts"
import { bar, type Line, showProgress } from "../terminal/progress.ts"
import type { evalFlags } from "./command.ts"
import { showEvaluation } from "./show-evaluation.ts"

const readJson = <A>(file: string, schema: Schema.Codec<A, unknown>): Effect.Effect<A, Invalid> =>
  Effect.flatMap(readText(file), (text) => Effect.fromResult(decodeJson(file, text, schema)))

const { answerReview, decisionModel } = World.fields
const Config = Schema.Struct({ answerReview, decisionModel })

/** A file that has neither key is taken for the value of `answerReview`. */
const readConfig = Effect.fnUntraced(function* (file: string): Effect.fn.Return<Overrides, Invalid> {
  const config = yield* readJson(file, Config)
  return config.answerReview || config.decisionModel ? config : { answerReview: yield* readJson(file, ReviewSettings) }
})

export const evaluate: Handler<Command.Command.Config.Infer<typeof evalFlags>> = Effect.fnUntraced(
  function* ({
    workspace,
    live,
    split,
    dimension,
    repetitions = 1,
    warmup,
    seed,
    wording,
    choices,
    input,
    frozen,
    json,
    ...files
  }) {
    const file = Option.getOrUndefined(files.file)
    const all = file === undefined ? tuningSet : yield* readJson(file, DataSet)
    const cases = all.filter((each) => each.split === (split ?? each.split))
    if (cases.length === 0) return yield* invalid(`the data set has no case in the split \`${split}\``)
    if (cases.length * repetitions > limits.reviewCases)
      return yield* invalid(`cases × repetitions is over the limit of ${limits.reviewCases}`, "use fewer of either")
    const observed = files.observed === undefined ? undefined : yield* readJson(files.observed, Observed)
    const config = files.config === undefined ? undefined : yield* readConfig(files.config)

    const { world, assessor } = yield* loadStandalone(workspace, yield* openModels, openJournal(workspace), config)
    const asked = live ? assessor : Result.succeed(offlineAssessor)
    if (Result.isFailure(asked)) return yield* invalid(`--live: ${asked.failure}`, "see `village doctor`")
    const settings = world.answerReview ?? defaultReviewSettings()
    const form = { wording, choices, input }

    let progress: Line = []
    const trials = yield* showProgress(() => [progress]).pipe(
      Effect.andThen(
        runTrials(
          { cases, settings, form, dimension, repetitions, warmup },
          asked.success,
          (done, total) => (progress = bar(done, total)),
        ),
      ),
      Effect.scoped,
    )
    const generator = yield* Random.Random
    const run = { model: live ? asked.success.model : undefined, settings, form, dimension, frozen, observed }
    const report = evaluationReport(run, trials, () => generator.nextDoubleUnsafe())
    const dataSet = file ?? "the built-in tuning set (model-labelled)"
    const whole = { dataSet, seed, repetitions, warmup, ...report }
    if (json) printJson(whole)
    else showEvaluation(dataSet, report)
    // After the printing, so that a file which cannot be written does not lose a run that was paid for.
    if (files.output !== undefined) yield* writeTextAtomically(files.output, `${JSON.stringify(whole, null, 2)}\n`)
  },
  (evaluation, { seed }) => Random.withSeed(evaluation, seed),
)
