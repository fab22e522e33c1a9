import { hash } from "node:crypto"
import { existsSync } from "node:fs"
import path from "node:path"
import type { Serving } from "@village/core/decision/decision-model"
import type { Embedder, EmbedError } from "@village/core/decision/embedder"
import { runOnNewThread } from "@village/core/threads/worker-thread"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as Semaphore from "effect/Semaphore"
import { type LastFit, readCached, writeCached } from "./cache.ts"
import type { Embedded } from "./classifier.ts"
import type { Learned } from "./fit-lesson.ts"
import { type Lesson, mapTexts, textsIn } from "./lesson.ts"
import { embedKept } from "./vectors.ts"

/** Raise it when the same cases would give a different classifier. */
const FORMAT = 5

type Lessons = ReadonlyArray<Lesson<string>>
type Models = ReadonlyArray<Learned>

export interface Fitter {
  /** From the disk, if these very lessons were learnt before. */
  readonly fit: (lessons: Lessons, judge: Serving | undefined) => Effect.Effect<Models, EmbedError>
  /** What was last fitted for the judge with the same questions, if these lessons have yet to be. */
  readonly standIn: (lessons: Lessons, judge: Serving) => Effect.Effect<Option.Option<Models>>
}

/** All but the cases. */
const questionsIn = (lessons: Lessons): unknown => lessons.map(({ descriptions, topics }) => [descriptions, topics])

export function fitter(embedder: Embedder, cacheDir: string): Fitter {
  const oneAtATime = Semaphore.makeUnsafe(1).withPermits(1)
  const fileOf = (folder: string, key: unknown): string =>
    path.join(cacheDir, folder, hash("sha256", JSON.stringify([FORMAT, embedder.name, key])))
  const lastOf = (lessons: Lessons, judge: Serving): string => fileOf("last-fits", [judge, questionsIn(lessons)])

  const fitAnew = Effect.fnUntraced(function* (lessons: Lessons, file: string) {
    // The folds of a cross-validation, and the cases before and after an edit, share most of their texts.
    const kept = fileOf("vectors", questionsIn(lessons))
    const vectors = yield* oneAtATime(embedKept(embedder, kept, lessons.flatMap(textsIn), { keepsOthers: true }))
    const embedded = lessons.map((lesson) => mapTexts(lesson, (text) => ({ text, vector: vectors.get(text)! })))
    const models = yield* fitOffThread(embedded)
    yield* writeCached(file, models)
    return models
  })

  return {
    fit: Effect.fnUntraced(function* (lessons, judge) {
      const file = fileOf("classifiers", lessons)
      const cached = yield* readCached<Models>(file)
      const models = Option.isSome(cached) ? cached.value : yield* fitAnew(lessons, file)
      if (judge) yield* writeCached(lastOf(lessons, judge), { village: judge.village, file } satisfies LastFit)
      return models
    }),
    standIn: Effect.fnUntraced(function* (lessons, judge) {
      const last = yield* readCached<LastFit>(lastOf(lessons, judge))
      const file = fileOf("classifiers", lessons)
      // The refit is then only a read of the disk, and worth waiting for.
      if (Option.isNone(last) || existsSync(file)) return Option.none()
      return yield* readCached<Models>(last.value.file)
    }),
  }
}

const fitOffThread = (lessons: ReadonlyArray<Lesson<Embedded>>): Effect.Effect<Models> =>
  Effect.promise((signal) => runOnNewThread({ name: "fit", beside: import.meta.url }, lessons, signal))
