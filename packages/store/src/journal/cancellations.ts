// Word left for the process that runs a request.
import * as Effect from "effect/Effect"
import type { JournalError } from "./database.ts"
import type { Store } from "./journal.ts"
import { query, type Table } from "./sql.ts"

export const cancellationsTable: Table = {
  name: "cancellations",
  create: "CREATE TABLE cancellations (request TEXT PRIMARY KEY);",
  deletedWith: { request: "request = ?" },
}

export const addCancellation = (store: Store, id: string): Effect.Effect<void, JournalError> =>
  query(store, "INSERT INTO cancellations VALUES (?) ON CONFLICT DO NOTHING", [id])

export const removeCancellation = (store: Store, id: string): Effect.Effect<void, JournalError> =>
  query(store, "DELETE FROM cancellations WHERE request = ?", [id])

export const isCancelled = (store: Store, id: string): Effect.Effect<boolean, JournalError> =>
  Effect.map(query(store, "SELECT request FROM cancellations WHERE request = ?", [id]), (rows) => rows.length > 0)
