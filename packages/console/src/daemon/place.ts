// Where the person is. It is all in the address's fragment, so Back, reloading and bookmarks work.
import { signal } from "@preact/signals"
import { token } from "./client.ts"

/** `members` and `conversation` are always in sight on a wide window. */
const VIEWS = ["map", "requests", "judges", "members", "conversation"] as const
export type View = (typeof VIEWS)[number]

export interface Place {
  readonly view: View
  /** A request's or a judge's. */
  readonly id?: string | undefined
}

export const linkTo = (view: View, id?: string): string => (id ? `#/${view}/${id}` : `#/${view}`)

function arrive(): Place {
  const given = new URLSearchParams(location.hash.slice(1)).get("token")
  if (given) {
    token.value = given
    history.replaceState(null, "", linkTo("map"))
  }
  const [, view, id] = /^#\/(\w+)(?:\/([\w-]+))?$/.exec(location.hash) ?? []
  return { view: VIEWS.find((known) => known === view) ?? "map", id }
}

export const place = signal(arrive())
addEventListener("hashchange", () => (place.value = arrive()))
