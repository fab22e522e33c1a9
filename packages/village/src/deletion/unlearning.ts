import { DEFAULT_PUPIL } from "@village/core/learning/taught"
import type { Models } from "@village/runtime/models/models"
import type { JournalError } from "@village/store/journal/database"
import type { Store } from "@village/store/journal/journal"
import { sumOfLessons } from "@village/store/journal/lessons"
import * as Effect from "effect/Effect"

/**
 * Deletes requests, and then what the village in `dir` had fitted to lessons that went with them. Another process drops
 * its own copy when it next reads the lessons.
 */
export const unlearning = Effect.fnUntraced(function* <A, E>(
  store: Store,
  dir: string,
  models: Models,
  deleting: Effect.Effect<A, E>,
): Effect.fn.Return<A, E | JournalError> {
  const before = yield* sumOfLessons(store)
  const unlearn = Effect.gen(function* () {
    if ((yield* sumOfLessons(store)) === before) return
    const learner = yield* models.learner(DEFAULT_PUPIL)
    yield* learner.forget(dir)
  })
  // A deletion can fail after its rows have gone.
  return yield* Effect.onExit(deleting, () => unlearn)
})
