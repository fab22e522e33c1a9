import type { EventRecord } from "@village/core/events/event"
import { useEffect, useState } from "preact/hooks"
import { follow } from "../daemon/client.ts"
import { inSight } from "../daemon/village.ts"

interface Piece {
  readonly event: "text"
  readonly agent: string
  readonly text: string
  readonly toUser: boolean
}

/** What one servant is writing. Once its model's call is `over`, the next piece starts afresh. */
export type Writing = Omit<Piece, "event"> & { readonly over: boolean }

function after(writings: ReadonlyArray<Writing>, data: Piece | EventRecord): ReadonlyArray<Writing> {
  if (data.event !== "text" && data.event !== "model" && data.event !== "turn") return writings
  const own = writings.find(({ agent }) => agent === data.agent)
  if (data.event === "text") {
    const next = { ...data, text: (own && !own.over ? own.text : "") + data.text, over: false }
    return own ? writings.with(writings.indexOf(own), next) : [...writings, next]
  }
  if (!own) return writings
  // The user's answer stays until the result takes its place.
  if (data.event === "turn" && !own.toUser) return writings.filter((other) => other !== own)
  return writings.with(writings.indexOf(own), { ...own, over: true })
}

/** The text of a running request, as the models write it. */
export function useLiveText(request: string, wanted: boolean): ReadonlyArray<Writing> {
  const [writings, setWritings] = useState<ReadonlyArray<Writing>>([])
  const following = wanted && inSight.value
  useEffect(() => {
    if (!following) return undefined
    setWritings([])
    const onData = (data: Piece | EventRecord): void => setWritings((before) => after(before, data))
    return follow(`requests/${request}/events`, { onData, ends: true })
  }, [request, following])
  return writings
}
