import * as v8 from "node:v8"
import * as Effect from "effect/Effect"

const ENOUGH_BYTES = 32 * 1024 * 1024

const youngBytes = (): number =>
  v8.getHeapSpaceStatistics().find((space) => space.space_name === "new_space")?.space_size ?? 0

/**
 * Requests that wait on a model outlive every scavenge, and V8 answers by growing its young generation to 128 MB, which
 * then stands empty. A running process cannot set its maximum, but it can stop the growth.
 */
export const capYoungGeneration: Effect.Effect<void> = Effect.gen(function* () {
  while (youngBytes() < ENOUGH_BYTES) yield* Effect.sleep(100)
  v8.setFlagsFromString("--semi-space-growth-factor=1")
})
