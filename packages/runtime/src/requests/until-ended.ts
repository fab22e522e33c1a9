import type { FinalStatus, RequestResult } from "@village/core/requests/result"
import * as Effect from "effect/Effect"
import { JournalError } from "@village/store/journal/database"
import { POLL_MS } from "../state/running.ts"
import type { Accepted } from "./village.ts"

export type Ended = RequestResult & { readonly status: FinalStatus }

const hasEnded = (result: RequestResult): result is Ended => result.status !== "running"

/** Waits for a request to end, even if its process dies and another has to resume it. Fails if the journal stops it. */
export const untilEnded = (accepted: Accepted): Effect.Effect<Ended, JournalError> =>
  Effect.flatMap(accepted.result, (seen) => {
    if (hasEnded(seen)) return Effect.succeed(seen)
    return seen.error ? new JournalError({ message: seen.error }) : Effect.delay(untilEnded(accepted), POLL_MS)
  })
