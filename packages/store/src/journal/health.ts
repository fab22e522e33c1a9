import * as Effect from "effect/Effect"
import { JournalError } from "./database.ts"
import { forOnlookers, type Store } from "./journal.ts"
import { query } from "./sql.ts"

/** A load balancer does not wait long for its answer. */
const PATIENCE_MS = 2000

/** Fails if the journal could not keep a request now. A server is asked to write, since one that cannot may still read. */
export const checkHealth = (store: Store): Effect.Effect<void, JournalError> =>
  store.file?.check ??
  Effect.timeoutOrElse(query(forOnlookers(store), "UPDATE format SET version = version"), {
    duration: PATIENCE_MS,
    orElse: () => new JournalError({ message: "The journal's database (VILLAGE_DATABASE_URL) does not answer." }),
  })
