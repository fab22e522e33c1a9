// Where the person is. It is all in the address's fragment, so Back, reloading and bookmarks work.
import { signal } from "@preact/signals"
import { signIn } from "./client.ts"

export const VIEWS = ["conversations", "inbox", "requests", "map", "judges", "members"] as const
export type View = (typeof VIEWS)[number]

/** What else a view keeps in its address, such as a filter or the page of a list. Empty values are left out. */
export type Query = Readonly<Record<string, string | undefined>>

export interface Place {
  readonly view: View
  /** Of the conversation, item, request or judge that is open. */
  readonly id?: string | undefined
  readonly query: Query
}

export const queryString = (query: Query): string =>
  new URLSearchParams(Object.entries(query).flatMap(([key, value]) => (value ? [[key, value]] : []))).toString()

export function linkTo(view: View, id?: string, query: Query = {}): string {
  const path = id ? `#/${view}/${encodeURIComponent(id)}` : `#/${view}`
  return [path, queryString(query)].filter(Boolean).join("?")
}

/** Of the link that `village serve` prints. */
export const tokenIn = (link: string): string | null => new URLSearchParams(link.split("#")[1]).get("token")

/** A link with a token names no place, so whoever signs in again by one stays at the place that they `left`. */
function arrive(left?: Place): Place {
  const given = tokenIn(location.hash)
  if (given) {
    signIn(given)
    history.replaceState(null, "", left ? linkTo(left.view, left.id, left.query) : linkTo("map"))
  }
  const [, view, id, query] = /^#\/(\w+)(?:\/([^?]+))?(?:\?(.*))?$/.exec(location.hash) ?? []
  return {
    view: VIEWS.find((known) => known === view) ?? "map",
    // Unlike `decodeURIComponent`, this does not throw at a stray `%`.
    id: id && new URLSearchParams(`id=${id}`).get("id")!,
    query: Object.fromEntries(new URLSearchParams(query)),
  }
}

export const place = signal(arrive())
addEventListener("hashchange", () => (place.value = arrive(place.value)))

/** With `replace`, Back skips the place that is left. */
export function goTo(link: string, { replace = false } = {}): void {
  history[replace ? "replaceState" : "pushState"](null, "", link)
  place.value = arrive()
}
