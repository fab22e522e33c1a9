import { pollUntil } from "@village/runtime/state/background"
import * as Effect from "effect/Effect"

const RELAY_MS = 1000

/**
 * In a cluster, a request's text and events are relayed, and the last of them can come after the journal has its end.
 * This waits for them, but not for long, since a relay can be lost.
 */
export const untilRelayed = (isRelayed: () => boolean): Effect.Effect<unknown> =>
  isRelayed() ? Effect.void : Effect.timeoutOption(pollUntil(Effect.sync(isRelayed)), RELAY_MS)
