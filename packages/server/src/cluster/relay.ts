// Carries a request's events and text from the daemon that runs it to callers who are on another.
import type { EventRecord } from "@village/core/events/event"
import { startOf } from "@village/runtime/requests/lifecycle"
import type { Requester, RequesterOf } from "@village/runtime/state/requester"
import type { StoredRequest } from "@village/store/journal/requests"
import * as Schema from "effect/Schema"
import type { Bus } from "./bus.ts"

/**
 * How much of a request somebody wants as it happens. `text` is the events and the text, for a caller who shows it as the
 * answer. `preview` is the same for anyone who follows the request, on any daemon.
 */
export const Relayed = Schema.Literals(["nothing", "events", "text", "preview"])
export type Relayed = typeof Relayed.Type

/** Stands in for the caller on the daemon that runs the request. */
export function standIn({ post }: Bus, request: string, relayed: Relayed): Requester {
  if (relayed === "nothing") return {}
  const onEvent: Requester["onEvent"] = (record) => {
    if (record.event !== "request start") post({ kind: "event", request, record })
  }
  if (relayed === "events") return { onEvent, keepsAwake: true }
  return {
    onEvent,
    // A daemon that has started since the request did has not heard of it. A new request has only its first entry.
    onResume: (seq) => relayed === "preview" && seq > 1 && post({ kind: "resumed", request, seq }),
    keepsAwake: relayed === "text",
    onText(piece) {
      post({ kind: "text", request, piece })
      return relayed === "text" && piece.toUser
    },
  }
}

/** The callers on this daemon. */
export class LocalRequesters {
  /** Makes the requester for a preview that was asked for elsewhere, or before its request slept. */
  requesterOf: RequesterOf | undefined
  readonly #requesters = new Map<string, Requester>()
  readonly #bus: Bus

  constructor(bus: Bus) {
    this.#bus = bus
    bus.hear((note) => {
      if (note.kind === "text") this.#requesters.get(note.request)?.onText?.(note.piece)
      else if (note.kind === "event") this.#requesters.get(note.request)?.onEvent?.(note.record)
      else if (note.kind === "left") this.leave(note.request)
      else if (note.kind === "preview") this.#preview(note.request, note.record)
      else if (note.kind === "resumed") this.#preview(note.request)?.onResume?.(note.seq)
    })
  }

  #preview(request: string, start?: EventRecord): Requester | undefined {
    if (!this.#requesters.has(request)) this.seat(request, this.requesterOf?.(request, true) ?? {}, start)
    return this.#requesters.get(request)
  }

  /** Tells the requester at once that the request has started, though no daemon may have it yet. */
  join(stored: StoredRequest, requester: Requester, relayed: Relayed): void {
    const { id: request, created: time } = stored
    const record: EventRecord = { time, ...startOf(stored), request, step: "0", seq: 1 }
    if (relayed === "nothing") return requester.onEvent?.(record)
    this.seat(request, requester, record)
    if (relayed === "preview") this.#bus.post({ kind: "preview", request, record })
  }

  isSeated(request: string): boolean {
    return this.#requesters.has(request)
  }

  leave(request: string): void {
    this.#requesters.delete(request)
  }

  seat(request: string, requester: Requester, start?: EventRecord): void {
    this.#requesters.set(request, requester)
    if (start) requester.onEvent?.(start)
  }
}
