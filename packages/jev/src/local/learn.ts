import { hash } from "node:crypto"
import path from "node:path"
import type { Embedder, EmbedError } from "@village/core/decision/embedder"
import { runOnNewThread } from "@village/core/threads/worker-thread"
import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as Semaphore from "effect/Semaphore"
import type { Classifier, Embedded } from "./classifier.ts"
import type { Lesson } from "./fit.ts"
import { readStored, store } from "./cache.ts"
import type { Syllabus } from "./syllabus.ts"

/** Raise it when the same cases would give a different classifier. */
const FORMAT = 1
/** Few enough that copying their vectors between threads does not stall the event loop. */
const TEXTS_AT_ONCE = 1024

/** Gives a classifier for each syllabus. */
export type Learn = (syllabuses: ReadonlyArray<Syllabus>) => Effect.Effect<ReadonlyArray<Classifier>, EmbedError>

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

  const lessonsOf = (syllabus: Syllabus): Array<Lesson> =>
    syllabus.map(({ description, cases }) => ({
      description: known.get(description)!,
      cases: cases.map((text) => known.get(text)!),
    }))

  return Effect.fnUntraced(function* (syllabuses) {
    const file = path.join(cacheDir, "classifiers", hash("sha256", JSON.stringify([FORMAT, embedder.name, syllabuses])))
    const stored = yield* readStored(file)
    if (Option.isSome(stored)) return stored.value

    yield* embedAll(syllabuses.flat().flatMap(({ description, cases }) => [description, ...cases]))
    const classifiers = yield* fitOffThread(syllabuses.map(lessonsOf))
    yield* store(file, classifiers)
    return classifiers
  })
}

const fitOffThread = (questions: ReadonlyArray<ReadonlyArray<Lesson>>): Effect.Effect<ReadonlyArray<Classifier>> =>
  Effect.promise((signal) => runOnNewThread({ name: "fit", beside: import.meta.url }, questions, signal))
