// Conversations as the journal holds them: listed, read whole and forked.
import type { Facts } from "@village/core/facts/fact"
import { type Invalid, invalid } from "@village/core/problems/problem"
import { type Said, saidIn } from "@village/core/prompt/history"
import type { AnsweredQuestion, InboxItem } from "@village/core/requests/inbox"
import type { RequestResult } from "@village/core/requests/result"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import { copyNotes, type Note, readNotes } from "./blackboard.ts"
import { copyCompactions } from "./compactions.ts"
import { copyCustomer } from "./customers.ts"
import type { JournalError } from "./database.ts"
import { allExchanges, endedExchanges, writeExchange } from "./exchanges.ts"
import { readConversationFacts, writeFacts } from "./facts.ts"
import type { Store } from "./journal.ts"
import { copyMemories } from "./memories.ts"
import { IN_CONVERSATION, requestsIn, type StoredRequest } from "./requests.ts"
import { query, type Table, write } from "./sql.ts"
import { readValues } from "./steps.ts"
import { threadsToCopy } from "./threads.ts"
import { itemsOf } from "./waits.ts"

/** A fork exists before it has had a request. */
export const forksTable: Table = {
  name: "forks",
  create: "CREATE TABLE forks (conversation TEXT PRIMARY KEY, created BIGINT);",
  deletedWith: { conversation: "conversation = ?" },
}

export interface ConversationSummary {
  readonly conversation: string
  readonly requests: number
  /** When its latest request arrived. A fork that has had none has no time. */
  readonly updated: number | null
}

export interface StoredConversation {
  readonly conversation: string
  readonly requests: ReadonlyArray<{
    id: string
    created: number
    to: string
    message: string
    /** The names of its files, if it has any. */
    attachments?: ReadonlyArray<string>
    /** What the user added while it ran, if anything. A message that it was too late for is a request of its own. */
    steering?: ReadonlyArray<string>
    /** What servants asked the user, with the answers, if anything. */
    questions?: ReadonlyArray<Omit<AnsweredQuestion, "files">>
    /** Its items in the inbox, while it has any. */
    waitingFor?: ReadonlyArray<InboxItem>
    result: RequestResult | null
  }>
  /** Every servant's history, in order. A fork has those from before it was made too. */
  readonly exchanges: ReadonlyArray<Said & { request: string; agent: string }>
  readonly blackboard: ReadonlyArray<Note>
  /** The latest value of each, if it has any. */
  readonly facts?: Facts
}

/** The latest first. */
export const listConversations = (
  store: Store,
  limit: number,
): Effect.Effect<ReadonlyArray<ConversationSummary>, JournalError> =>
  query(
    store,
    `SELECT conversation, count(created) AS requests, max(created) AS updated
     FROM (SELECT conversation, created FROM requests UNION ALL SELECT conversation, NULL FROM forks) AS known
     GROUP BY conversation ORDER BY updated DESC NULLS FIRST, conversation DESC LIMIT ?`,
    [limit],
  )

export const conversationExists = (store: Store, name: string): Effect.Effect<boolean, JournalError> =>
  query(
    store,
    `SELECT id FROM requests WHERE ${IN_CONVERSATION} UNION ALL SELECT conversation FROM forks WHERE conversation = ? LIMIT 1`,
    [name, name, name],
  ).pipe(Effect.map((rows) => rows.length > 0))

export const mustExist = (store: Store, name: string): Effect.Effect<void, Invalid | JournalError> =>
  Effect.flatMap(conversationExists(store, name), (found) =>
    found ? Effect.void : invalid(`there is no conversation \`${name}\``, "See `village conversation list`."),
  )

const describeRequest = Effect.fnUntraced(function* (
  store: Store,
  { id, created, submission: { to, message, files }, result }: StoredRequest,
): Effect.fn.Return<StoredConversation["requests"][number], JournalError> {
  const added = yield* readValues(store, id, "steering")
  const passedOn = added.length > 0 ? (yield* readValues(store, id, "passed on")).flat() : []
  const steering = added.filter((one) => !passedOn.includes(one.id)).map(({ text }) => text)
  const asked = yield* readValues(store, id, "question")
  const questions = asked.map(({ from, question, answer }) => ({ from, question, answer }))
  const waitingFor = result ? [] : yield* itemsOf(store, id)
  return {
    id,
    created,
    to,
    message,
    ...(files?.length && { attachments: files.map(({ name }) => name) }),
    ...(steering.length > 0 && { steering }),
    ...(questions.length > 0 && { questions }),
    ...(waitingFor.length > 0 && { waitingFor }),
    result: result ?? null,
  }
})

export const readConversation = Effect.fnUntraced(function* (
  store: Store,
  name: string,
): Effect.fn.Return<StoredConversation, Invalid | JournalError> {
  yield* mustExist(store, name)
  const requests = yield* requestsIn(store, name)
  const facts = yield* readConversationFacts(store, name)
  return {
    conversation: name,
    requests: yield* Effect.forEach(requests, (request) => describeRequest(store, request)),
    exchanges: (yield* endedExchanges(store, name)).map((exchange) => {
      const { sender, message, reply } = saidIn(exchange)
      return { request: exchange.request, sender, agent: exchange.agent, message, reply }
    }),
    blackboard: yield* readNotes(store, name),
    ...(Object.keys(facts).length > 0 && { facts }),
  }
})

/** Starts `name` with a copy of the histories, threads, blackboard and facts of `from`. From then on they see nothing of each other. */
export const forkConversation = Effect.fnUntraced(function* (
  store: Store,
  from: string,
  name: string,
): Effect.fn.Return<void, Invalid | JournalError> {
  yield* mustExist(store, from)
  if (yield* conversationExists(store, name))
    return yield* invalid(`there is already a conversation \`${name}\``, "Choose another name.")
  const exchanges = yield* allExchanges(store, from)
  const facts = yield* readConversationFacts(store, from)
  const copyThreads = yield* threadsToCopy(store, from)
  const now = yield* Clock.currentTimeMillis
  const writer = store.writer()
  write(writer, "INSERT INTO forks VALUES (?, ?)", [name, now])
  for (const exchange of exchanges) writeExchange(writer, name, exchange, true)
  copyCompactions(writer, from, name)
  copyThreads(writer, name)
  copyNotes(writer, from, name)
  copyCustomer(writer, from, name)
  copyMemories(writer, from, name)
  writeFacts(writer, { conversation: name, id: "" }, facts)
  return yield* writer.flush
})

/** The forks that were made before `time`, and have neither a request nor a history. */
export const emptyForksBefore = (
  store: Store,
  time: number,
): Effect.Effect<ReadonlyArray<{ readonly conversation: string }>, JournalError> =>
  query(
    store,
    `SELECT conversation FROM forks WHERE created < ?
     AND NOT EXISTS (SELECT 1 FROM requests WHERE conversation = forks.conversation AND conversation <> id)
     AND NOT EXISTS (SELECT 1 FROM exchanges WHERE conversation = forks.conversation)`,
    [time],
  )
