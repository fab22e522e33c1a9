import type { TurnSetting } from "@village/runtime/state/turn"
import type { ToolSources } from "@village/runtime/tools/tool"
import * as Effect from "effect/Effect"

const readBy = new WeakMap<TurnSetting, string>()

/** Read once for a turn and stored with it, so that each of its rounds has the same prompt, in a replay too. */
const instructionsOf = Effect.fnUntraced(function* (turn: TurnSetting) {
  const { servant, workDir, delivery } = turn
  const { workspace, journal, requester } = turn.request
  const known = readBy.get(turn) ?? journal.recall(delivery.step, "instructions")
  if (known !== undefined) return known
  const text = yield* Effect.promise(async () => {
    const { readInstructions } = await import("./read-instructions.ts")
    return readInstructions({ workspace, servant, workDir }, (message) => requester.onWarning?.(message))
  })
  readBy.set(turn, text)
  journal.store(delivery.step, "instructions", text)
  return text
})

/** Adds `projectInstructions` and `skills` to the prompt, before what an MCP server says, which changes more often. */
export const withInstructions =
  (changing: ToolSources["changing"]): ToolSources["changing"] =>
  (turn) =>
    turn.servant.projectInstructions || turn.servant.skills.length > 0
      ? Effect.zipWith(instructionsOf(turn), changing(turn), (text, offer) => ({
          ...offer,
          instructions: [text, offer.instructions].filter(Boolean).join("\n\n"),
        }))
      : changing(turn)
