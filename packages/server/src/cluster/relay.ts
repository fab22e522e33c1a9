// Carries a request's events and text from the daemon that runs it to callers who are on another.
import type { EventRecord } from "@village/core/events/event"
import * as Schema from "effect/Schema"
import type { StoredRequest } from "@village/store/journal/requests"
import type { Attendant } from "@village/runtime/requests/requester"
import { startOf } from "@village/runtime/requests/lifecycle"
import type { Bulletin } from "./bus.ts"

/**
 * How much of a request somebody wants as it happens. `text` is the events and the text, for a caller who shows it as the
 * answer. `preview` is the same for anyone who follows the request, on any daemon.
 */
export const Relayed = Schema.Literals(["nothing", "events", "text", "preview"])
export type Relayed = typeof Relayed.Type

/** Stands in for the caller on the daemon that runs the request. */
export function standIn({ post }: Bulletin, request: string, relayed: Relayed): Attendant {
  if (relayed === "nothing") return {}
  const onEvent: Attendant["onEvent"] = (record) => {
    if (record.event !== "request start") post({ kind: "event", request, record })
  }
  if (relayed === "events") return { onEvent }
  return { onEvent, onText: (piece) => (post({ kind: "text", request, piece }), relayed === "text" && piece.toUser) }
}

/** The callers on this daemon. */
export class Audience {
  /** Makes the attendant for a preview that was asked for elsewhere. */
  overhearer: (() => Attendant) | undefined
  readonly #attendants = new Map<string, Attendant>()
  readonly #bulletin: Bulletin

  constructor(bulletin: Bulletin) {
    this.#bulletin = bulletin
    bulletin.hear((note) => {
      if (note.kind === "text") this.#attendants.get(note.request)?.onText?.(note.piece)
      else if (note.kind === "event") this.#attendants.get(note.request)?.onEvent?.(note.record)
      else if (note.kind === "ended") this.leave(note.request)
      else if (note.kind === "preview" && !this.#attendants.has(note.request))
        this.#seat(note.request, this.overhearer?.() ?? {}, note.record)
    })
  }

  /** Tells the attendant at once that the request has started, though no daemon may have it yet. */
  join(stored: StoredRequest, attendant: Attendant, relayed: Relayed): void {
    const { id: request, created: time } = stored
    const record: EventRecord = { time, ...startOf(stored), request, step: "0", seq: 1 }
    if (relayed === "nothing") return attendant.onEvent?.(record)
    this.#seat(request, attendant, record)
    if (relayed === "preview") this.#bulletin.post({ kind: "preview", request, record })
  }

  leave(request: string): void {
    this.#attendants.delete(request)
  }

  #seat(request: string, attendant: Attendant, start: EventRecord): void {
    this.#attendants.set(request, attendant)
    attendant.onEvent?.(start)
  }
}
