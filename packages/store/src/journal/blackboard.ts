// The notes that a conversation's servants share.
import * as Effect from "effect/Effect"
import type { JournalError } from "./database.ts"
import type { Store, Writer } from "./journal.ts"
import { query, type Table, write } from "./sql.ts"

export const blackboardTable: Table = {
  name: "blackboard",
  create: `
    CREATE TABLE blackboard (
      conversation TEXT NOT NULL, name TEXT NOT NULL, agent TEXT NOT NULL, content TEXT NOT NULL,
      PRIMARY KEY (conversation, name)
    );`,
  deletedWith: { conversation: "conversation = ?" },
}

export interface Note {
  readonly name: string
  /** Who wrote it last. */
  readonly agent: string
  readonly content: string
}

/** By name. */
export const listNotes = (
  store: Store,
  conversation: string,
  { skip, limit }: { readonly skip: number; readonly limit: number },
): Effect.Effect<ReadonlyArray<Omit<Note, "content">>, JournalError> =>
  query(store, "SELECT name, agent FROM blackboard WHERE conversation = ? ORDER BY name LIMIT ? OFFSET ?", [
    conversation,
    limit,
    skip,
  ])

/** By name. */
export const readNotes = (store: Store, conversation: string): Effect.Effect<ReadonlyArray<Note>, JournalError> =>
  query(store, "SELECT name, agent, content FROM blackboard WHERE conversation = ? ORDER BY name", [conversation])

export const readNote = (
  store: Store,
  conversation: string,
  name: string,
): Effect.Effect<Note | undefined, JournalError> =>
  Effect.map(
    query<Note>(store, "SELECT name, agent, content FROM blackboard WHERE conversation = ? AND name = ?", [
      conversation,
      name,
    ]),
    ([note]) => note,
  )

export function writeNote(writer: Writer, conversation: string, { name, agent, content }: Note): void {
  write(
    writer,
    `INSERT INTO blackboard VALUES (?, ?, ?, ?)
     ON CONFLICT (conversation, name) DO UPDATE SET agent = excluded.agent, content = excluded.content`,
    [conversation, name, agent, content],
  )
}

export function removeNote(writer: Writer, conversation: string, name: string): void {
  write(writer, "DELETE FROM blackboard WHERE conversation = ? AND name = ?", [conversation, name])
}

export function copyNotes(writer: Writer, from: string, to: string): void {
  write(writer, "INSERT INTO blackboard SELECT ?, name, agent, content FROM blackboard WHERE conversation = ?", [
    to,
    from,
  ])
}
