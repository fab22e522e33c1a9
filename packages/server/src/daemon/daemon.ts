import type { Village } from "@village/runtime/requests/village"
import type { JournalError } from "@village/store/journal/database"
import type * as Effect from "effect/Effect"
import type { Hooks } from "../hooks/hooks.ts"
import type { Erasing } from "./erasing.ts"
import type { Intake } from "./intake.ts"
import type { LiveText } from "./live-text.ts"

/** What every route works with. */
export interface Daemon {
  readonly village: Village["Service"]
  /** New requests go through this, and not straight to the village. */
  readonly intake: Intake
  readonly hooks: Hooks
  readonly erasing: Erasing
  readonly liveText: LiveText
  /** Fails while the journal could not keep a request. */
  readonly checkJournal: Effect.Effect<void, JournalError>
  /** In Prometheus's text format. */
  readonly metrics: Effect.Effect<string>
}
