import { hash } from "node:crypto"
import path from "node:path"
import { outcomesOf } from "@village/core/decision/answers"
import type { Example } from "@village/core/decision/decision-model"
import type { Embedder, EmbedError } from "@village/core/decision/embedder"
import type { Question } from "@village/core/decision/question"
import { runOnNewThread } from "@village/core/threads/worker-thread"
import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as Semaphore from "effect/Semaphore"
import { readCached, writeCached } from "./cache.ts"
import type { Classifier, Embedded } from "./classifier.ts"
import type { TrainingClass } from "./fit.ts"

/** Raise it when the same cases would give a different classifier. */
const FORMAT = 1
/** Few enough that copying their vectors between threads does not stall the event loop. */
const TEXTS_AT_ONCE = 1024

/** Gives a classifier for each question's texts. */
export type Learn = (questions: ReadonlyArray<TrainingTexts>) => Effect.Effect<ReadonlyArray<Classifier>, EmbedError>

export function learner(embedder: Embedder, cacheDir: string): Learn {
  // The folds of a cross-validation, and the cases before and after an edit, share most of their texts.
  const known = new Map<string, Embedded>()
  const oneAtATime = Semaphore.makeUnsafe(1).withPermits(1)

  const embedAll = Effect.fnUntraced(function* (texts: ReadonlyArray<string>) {
    const unknown = new Set(texts.filter((text) => !known.has(text)))
    for (const some of Arr.chunksOf(unknown, TEXTS_AT_ONCE)) {
      const vectors = yield* embedder.embed(some)
      for (const [text, vector] of Arr.zip(some, vectors)) known.set(text, { text, vector })
    }
  }, oneAtATime)

  const classesOf = (texts: TrainingTexts): Array<TrainingClass> =>
    texts.map(({ description, cases }) => ({
      description: known.get(description)!,
      cases: cases.map((text) => known.get(text)!),
    }))

  return Effect.fnUntraced(function* (questions) {
    const file = path.join(cacheDir, "classifiers", hash("sha256", JSON.stringify([FORMAT, embedder.name, questions])))
    const cached = yield* readCached(file)
    if (Option.isSome(cached)) return cached.value

    yield* embedAll(questions.flat().flatMap(({ description, cases }) => [description, ...cases]))
    const classifiers = yield* fitOffThread(questions.map(classesOf))
    yield* writeCached(file, classifiers)
    return classifiers
  })
}

const fitOffThread = (
  questions: ReadonlyArray<ReadonlyArray<TrainingClass>>,
): Effect.Effect<ReadonlyArray<Classifier>> =>
  Effect.promise((signal) => runOnNewThread({ name: "fit", beside: import.meta.url }, questions, signal))

/** The texts that teach one question: for each of its outcomes, the description and the cases. */
type TrainingTexts = ReadonlyArray<{ readonly description: string; readonly cases: ReadonlyArray<string> }>

export function trainingTextsOf(name: string, question: Question, examples: ReadonlyArray<Example>): TrainingTexts {
  const byKey = Map.groupBy(examples, ({ answers }) => {
    const label = answers.get(name)
    // People count levels from 1, and their keys count from 0.
    return typeof label === "number" ? `${label - 1}` : label?.toString()
  })
  return outcomesOf(question).map(({ key, description }) => ({
    description: question.type === "choice" ? `${key.replaceAll("_", " ")}: ${description}` : description,
    cases: [...new Set(byKey.get(key)?.map(({ message }) => message))],
  }))
}
