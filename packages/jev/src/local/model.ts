// The decision model that runs in the process, and learns from a judge's descriptions and cases.
import { toWireAnswer } from "@village/core/decision/answers"
import type { DecisionEndpoint, DecisionModel, DecisionRequest, Example } from "@village/core/decision/decision-model"
import type { Embedder, EmbedError } from "@village/core/decision/embedder"
import type { Questions } from "@village/core/decision/question"
import { untaughtQuestions } from "@village/core/judges/teaching"
import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as Function from "effect/Function"
import type * as Scope from "effect/Scope"
import { decideBy, type RawAnswers, type Undecided, undecided } from "../answering/provider.ts"
import { type Classifier, classify } from "./classifier.ts"
import { learner, trainingTextsOf } from "./learn.ts"
import { passagesOf } from "./passages.ts"

type Learning = Fiber.Fiber<ReadonlyArray<Classifier>, Undecided>

const NO_EXAMPLES: ReadonlyArray<Example> = []
const INSTEAD = "set TYPESAFE_API_KEY (or TYPESAFE_BASE_URL, for Ollama), with `decisionModel.provider` at `auto`"

const ONLY_JUDGES = undecided(
  "unanswered",
  `the local decision model is blind to negation, so it serves only judges. For gates and review, ${INSTEAD}`,
)

const broken = ({ message }: EmbedError): Undecided =>
  undecided("jev_error", `the local decision model ${message} For another model, ${INSTEAD}`)

export const localModel = Effect.fnUntraced(function* (
  endpoint: DecisionEndpoint,
  embedder: Embedder,
  cacheDir: string,
): Effect.fn.Return<DecisionModel, never, Scope.Scope> {
  const scope = yield* Effect.scope
  const learn = learner(embedder, cacheDir)
  const fibersFor = Function.memoize<Questions, WeakMap<ReadonlyArray<Example>, Learning>>(() => new WeakMap())

  const prepare = Effect.fnUntraced(function* (questions: Questions, examples: ReadonlyArray<Example>) {
    const [untaught] = untaughtQuestions(questions, examples)
    if (untaught) return yield* Effect.fail(undecided("unanswered", `${untaught.message}: ${untaught.fix}`))
    const trainingTexts = Array.from(questions, ([name, question]) => trainingTextsOf(name, question, examples))
    // Stored classifiers need no embedding, but the model must still be loaded before the deadline starts.
    return yield* Effect.mapError(Effect.andThen(embedder.embed([]), learn(trainingTexts)), broken)
  })

  // Learning runs in the model's scope, so cancelling the request that started it does not fail others that wait for it.
  function learned(
    questions: Questions,
    examples: ReadonlyArray<Example>,
  ): Effect.Effect<ReadonlyArray<Classifier>, Undecided> {
    const fibers = fibersFor(questions)
    const fiber = fibers.get(examples) ?? Fiber.runIn(Effect.runFork(prepare(questions, examples)), scope)
    fibers.set(examples, fiber)
    return Effect.tapError(Fiber.join(fiber), () => Effect.sync(() => fibers.delete(examples)))
  }

  const answer = Effect.fnUntraced(function* (
    message: string,
    questions: Questions,
    classifiers: ReadonlyArray<Classifier>,
  ): Effect.fn.Return<RawAnswers, Undecided> {
    const texts = passagesOf(message)
    const vectors = yield* Effect.mapError(embedder.embed(texts), broken)
    const passages = Arr.zipWith(texts, vectors, (text, vector) => ({ text, vector }))
    const answers = Arr.zipWith(questions, classifiers, ([name, question], classifier) => [
      name,
      toWireAnswer(question, classify(classifier, passages)),
    ])
    return { answers: Object.fromEntries(answers), inputTokens: 0, outputTokens: 0 }
  })

  const decide = Effect.fnUntraced(function* (request: DecisionRequest) {
    const { state, questions, examples } = request
    if (!examples || typeof state.message !== "string") return ONLY_JUDGES
    const cases = yield* Effect.mapError(examples, ({ message }) => undecided("jev_error", message))
    const classifiers = yield* learned(questions, cases.length > 0 ? cases : NO_EXAMPLES)
    return yield* decideBy(answer(state.message, questions, classifiers), request, endpoint)
  }, Effect.catch(Effect.succeed))

  return { decide }
})
