// What a servant remembers of the customer that a request is for, as the end of its system prompt.
import { estimateTokens } from "@village/core/budget/price"
import { beginsUnnamed } from "@village/core/requests/caller-names"
import { customerOf } from "@village/store/journal/customers"
import type { JournalError } from "@village/store/journal/database"
import { type MemoryOwner, readMemories } from "@village/store/journal/memories"
import * as Effect from "effect/Effect"
import type { RunningRequest } from "../state/running.ts"
import type { Turn } from "../state/turn.ts"
import type { ModelSetup } from "./setup.ts"

const HEADING = { en: "What you remember of this user:", ja: "このユーザーについて覚えていること:" }

/** Undefined for the owner's own request, whose notes go to Memory.md. */
const ownerOf = Effect.fnUntraced(function* (
  request: RunningRequest,
): Effect.fn.Return<MemoryOwner | undefined, JournalError> {
  const { runtime, submission, conversation } = request
  const customer =
    submission.customer ??
    (beginsUnnamed(request, conversation.id) ? undefined : yield* customerOf(runtime.store, conversation.id))
  if (customer !== undefined) return { customer }
  // It may be anybody's, as a caller's always may, so no other conversation may see the notes.
  return submission.fromAnyone || submission.caller !== undefined ? { conversation: conversation.id } : undefined
})

/** Sets `turn.memories`. A replay is shown what the first run was, whatever has been remembered since. */
export const recallMemories = Effect.fnUntraced(function* (turn: Turn): Effect.fn.Return<void, JournalError> {
  const { request, servant, delivery } = turn
  const owner = yield* ownerOf(request)
  if (!owner) return
  const read = Effect.map(readMemories(request.runtime.store, owner, servant.id), (notes) =>
    notes.map((note) => `- ${note}`).join("\n"),
  )
  turn.memories = { owner, shown: yield* request.journal.once(delivery.step, "memories", read) }
})

export function withMemories({ memories, request }: Turn, setup: ModelSetup): ModelSetup {
  if (!memories?.shown) return setup
  const added = `\n\n${HEADING[request.workspace.world.language]}\n${memories.shown}`
  return {
    ...setup,
    system: { role: "system", text: setup.system.text + added },
    tokens: setup.tokens + estimateTokens(added),
  }
}
