import type { EventRecord } from "@village/core/events/event"
import { useEffect, useState } from "preact/hooks"
import { follow } from "../daemon/client.ts"

interface Piece {
  readonly event: "text"
  readonly agent: string
  readonly text: string
  readonly toUser: boolean
  readonly anew?: true
}

/** What one servant is writing. Once its model's call is `over`, the next piece starts afresh. */
export type Writing = Omit<Piece, "event"> & { readonly over: boolean }

function after(writings: ReadonlyArray<Writing>, data: Piece | EventRecord): ReadonlyArray<Writing> {
  if (data.event !== "text" && data.event !== "model" && data.event !== "turn") return writings
  const own = writings.find(({ agent }) => agent === data.agent)
  if (data.event === "text") {
    const next = { ...data, text: (own && !own.over && !data.anew ? own.text : "") + data.text, over: false }
    return own ? writings.with(writings.indexOf(own), next) : [...writings, next]
  }
  if (!own) return writings
  // The user's answer stays until the result takes its place.
  const isDropped = data.event === "turn" ? !own.toUser : data.outcome !== "ok"
  if (isDropped) return writings.filter((other) => other !== own)
  return writings.with(writings.indexOf(own), { ...own, over: true })
}

/** The events after which the request's exchange reads differently. */
const NEWS = new Set(["steering", "steering passed on", "settled", "review", "request end"])

/** The text of a running request, as the models write it. `news` goes up when the rest of it should be read again. */
export function useLiveText(request: string, wanted: boolean): { writings: ReadonlyArray<Writing>; news: number } {
  const [writings, setWritings] = useState<ReadonlyArray<Writing>>([])
  const [news, setNews] = useState(0)
  useEffect(() => {
    if (!wanted) return undefined
    return follow<Piece | EventRecord>(`requests/${request}/events`, {
      // Each connection reads from the start, and a request that is resumed writes its text anew.
      onOpen: () => setWritings([]),
      onData(data) {
        setWritings((before) => after(before, data))
        if (NEWS.has(data.event)) setNews((count) => count + 1)
      },
      isLast: ({ event }) => event === "request end",
    })
  }, [request, wanted])
  return { writings, news }
}
