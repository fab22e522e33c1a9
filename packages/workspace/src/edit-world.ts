// Changing world.json from a command. Only the text that must change does, so layout, comments and unknown keys stay.
import path from "node:path"
import { applyJsonEdits, type JsonEdit } from "@village/core/json/edit"
import type { Invalid } from "@village/core/problems/problem"
import { parseWorld } from "@village/core/workspace/assemble"
import { WORLD_PATH } from "@village/core/world/layout"
import type { World } from "@village/core/world/world"
import * as Effect from "effect/Effect"
import { findWorkspace } from "./load.ts"
import { whileLocked } from "./lock.ts"
import { readText, writeTextAtomically } from "./text-file.ts"

/**
 * Applies the edits that `plan` gives for the world as it is now, and gives the new world. Two processes take
 * turns. Nothing is written unless the file is valid both before and after. core's workspace/changes.ts has the plans.
 */
export const editWorld = Effect.fnUntraced(function* (
  dir: string,
  plan: (world: World) => Effect.Effect<ReadonlyArray<JsonEdit>, Invalid>,
): Effect.fn.Return<World, Invalid> {
  const file = path.join(yield* findWorkspace(dir), WORLD_PATH)
  return yield* whileLocked(
    file,
    Effect.gen(function* () {
      const before = yield* readText(file, WORLD_PATH)
      const edits = yield* plan(yield* Effect.fromResult(parseWorld(before)))
      const after = applyJsonEdits(before, edits)
      const world = yield* Effect.fromResult(parseWorld(after))
      if (after !== before) yield* writeTextAtomically(file, after, WORLD_PATH)
      return world
    }),
  )
})
