// What daemons tell each other, through PostgreSQL's NOTIFY. So they open no port, and need no address or secret of their
// own. A note can be lost, and so only ever hastens or previews what the journal will say.
import type { PgClient } from "@effect/sql-pg/PgClient"
import type { EventRecord } from "@village/core/events/event"
import type { TextPiece } from "@village/runtime/state/requester"
import { notify } from "@village/store/postgres/cluster"
import * as Effect from "effect/Effect"
import * as Queue from "effect/Queue"
import * as Result from "effect/Result"
import * as Schedule from "effect/Schedule"
import type * as Scope from "effect/Scope"

export type Note =
  | { readonly kind: "mail"; readonly daemon: string }
  | { readonly kind: "workspace"; readonly daemon: string; readonly digest: string }
  | { readonly kind: "preview"; readonly request: string; readonly record?: EventRecord }
  /** A request with a preview goes on from the journal, after the entry `seq`. */
  | { readonly kind: "resumed"; readonly request: string; readonly seq: number }
  | { readonly kind: "event"; readonly request: string; readonly record: EventRecord }
  | { readonly kind: "text"; readonly request: string; readonly piece: TextPiece }
  /** It has ended or fallen asleep. */
  | { readonly kind: "left"; readonly request: string }
  | { readonly kind: "woken"; readonly request: string }

export interface Bus {
  /** Every daemon hears it, this one too, after those that this one posted before. */
  readonly post: (note: Note) => void
  readonly hear: (listener: (note: Note) => void) => void
}

const CHANNEL = "village"
/** A notification holds less than 8,000 bytes. */
const PARTS = /.{1,7900}/g
const RETRY_MS = 250

/** Each part says how many follow it. Those of one transaction arrive together and in order. */
function partsOf(notes: ReadonlyArray<Note>): Array<string> {
  const parts = Buffer.from(JSON.stringify(notes)).toString("base64").match(PARTS) ?? []
  return parts.map((part, index) => `${parts.length - 1 - index} ${part}`)
}

function notesIn(whole: string): ReadonlyArray<Note> {
  const parsed = Result.try(() => [...(JSON.parse(Buffer.from(whole, "base64").toString()) as Array<Note>)])
  return Result.getOrElse(parsed, () => [])
}

export const openBus = Effect.fnUntraced(function* (sql: PgClient): Effect.fn.Return<Bus, never, Scope.Scope> {
  const outbox = yield* Queue.unbounded<Note>()
  const listeners: Array<(note: Note) => void> = []

  const send = Effect.flatMap(Queue.takeAll(outbox), (notes) => Effect.ignore(notify(sql, CHANNEL, partsOf(notes))))
  const listen = Effect.gen(function* () {
    const heard = yield* sql.listen(CHANNEL)
    for (let whole = ""; ;) {
      const [following, part] = (yield* Queue.take(heard)).payload.split(" ")
      whole += part
      if (following !== "0") continue
      for (const note of notesIn(whole)) for (const listener of listeners) listener(note)
      whole = ""
    }
  })
  yield* Effect.forkScoped(Effect.forever(send))
  yield* listen.pipe(Effect.scoped, Effect.retry(Schedule.spaced(RETRY_MS)), Effect.forkScoped)

  return { post: (note) => void Queue.offerUnsafe(outbox, note), hear: (listener) => void listeners.push(listener) }
})
