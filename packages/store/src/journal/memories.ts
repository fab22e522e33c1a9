// What servants `remember` of one customer. Memory.md, which every request sees, is for the rest.
import * as Effect from "effect/Effect"
import type { JournalError } from "./database.ts"
import { query, type Querying, type Table, write, type Writing } from "./sql.ts"

export const memoriesTable: Table = {
  name: "memories",
  // A row has a customer or a conversation, and the other is empty. Like Memory.md, a customer's outlive their requests.
  create: `
    CREATE TABLE memories (
      n INTEGER PRIMARY KEY, customer TEXT NOT NULL, conversation TEXT NOT NULL, agent TEXT NOT NULL, note TEXT NOT NULL
    );
    CREATE INDEX memories_of ON memories (customer, conversation, agent);`,
  deletedWith: { conversation: "customer = '' AND conversation = ?" },
}

/** Who is shown a memory. */
export type MemoryOwner = { readonly customer: string } | { readonly conversation: string }

const columnsOf = (owner: MemoryOwner): [customer: string, conversation: string] =>
  "customer" in owner ? [owner.customer, ""] : ["", owner.conversation]

/** Oldest first. Two requests may have kept the same note at once, and it is given once. */
export const readMemories = (
  store: Querying,
  owner: MemoryOwner,
  agent: string,
): Effect.Effect<ReadonlyArray<string>, JournalError> =>
  query<{ note: string }>(
    store,
    "SELECT note FROM memories WHERE customer = ? AND conversation = ? AND agent = ? ORDER BY n",
    [...columnsOf(owner), agent],
  ).pipe(Effect.map((rows) => [...new Set(rows.map(({ note }) => note))]))

const INSERT = "INSERT INTO memories (customer, conversation, agent, note)"

export function writeMemory(writer: Writing, owner: MemoryOwner, agent: string, note: string): void {
  write(writer, `${INSERT} VALUES (?, ?, ?, ?)`, [...columnsOf(owner), agent, note])
}

export function copyMemories(writer: Writing, from: string, fork: string): void {
  write(
    writer,
    `${INSERT} SELECT '', ?, agent, note FROM memories WHERE customer = '' AND conversation = ? ORDER BY n`,
    [fork, from],
  )
}

/** Gives how many there were. */
export const deleteMemories = (store: Querying, customer: string): Effect.Effect<number, JournalError> =>
  Effect.map(query(store, "DELETE FROM memories WHERE customer = ? RETURNING n", [customer]), (rows) => rows.length)
