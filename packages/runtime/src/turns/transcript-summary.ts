// A client that names no conversation sends its whole transcript with every call. Summarising its beginning anew each time
// would cost model calls and the host's cache, so a later call takes the summary that an earlier one made.
//
// That is safe between strangers: such a summary is made from nothing but words that both have sent. A customer's is
// made with their memories in the prompt, so it serves nobody else.
import { createHash } from "node:crypto"
import { quotedStep } from "@village/core/delivery/thread"
import { beginWithSummary, findTranscriptSummary } from "@village/store/journal/compactions"
import type { JournalError } from "@village/store/journal/database"
import * as Effect from "effect/Effect"
import type { Turn } from "../state/turn.ts"

/** By each exchange's step: a digest of the transcript up to there, and of all else that decides what is summarised. */
function digestsOf({ request: { submission }, servant, memories }: Turn, room: number): Map<string, string> {
  // Each call is a conversation of its own, so notes that are kept by conversation count only once there are some.
  const notes = memories && "customer" in memories.owner ? memories : memories?.shown
  const setting = [servant.id, servant.hearsRoomLog, submission.to, room, submission.caller, notes]
  const whole = createHash("sha256").update(JSON.stringify(setting))
  return new Map(
    submission.earlier?.map(({ message, files, reply }, index) => {
      whole.update(JSON.stringify([message, files, reply]))
      return [quotedStep(index), whole.copy().digest("base64url")]
    }),
  )
}

/** Gives those of the exchanges that a turn still has to hear, once its history begins with any summary of the others. */
export const afterKnownSummary = Effect.fnUntraced(function* <Exchange extends { readonly step: string }>(
  turn: Turn,
  room: number,
  exchanges: ReadonlyArray<Exchange>,
): Effect.fn.Return<ReadonlyArray<Exchange>, JournalError> {
  const { id, runtime, conversation, journal, submission } = turn.request
  const agent = turn.servant.id
  // A history that has anything else in it, such as a tool's result, is this caller's alone.
  if (!submission.earlier || conversation.spoken?.has(agent) !== false) return exchanges
  const byStep = digestsOf(turn, room)
  const digests = exchanges.map(({ step }) => byStep.get(step))
  // One exchange must be left, since an empty history is not read.
  const wanted = digests.slice(0, -1).filter((digest) => digest !== undefined)
  const known = yield* findTranscriptSummary(runtime.store, wanted)
  if (known) beginWithSummary(journal.writer, conversation.id, agent, id, known.summary)
  const covered = known ? digests.indexOf(known.transcript) + 1 : 0
  turn.transcriptDigests = digests.slice(covered)
  return exchanges.slice(covered)
})
