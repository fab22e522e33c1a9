// A page of the list. The daemon searches only for a moment at a time, so filling a page can take several calls.
import type { RequestSummary } from "@village/server/views/bodies"
import { useState } from "preact/hooks"
import { get } from "../daemon/client.ts"
import { type Loaded, useLoaded } from "../daemon/hooks.ts"
import { place, type Query, queryString } from "../daemon/place.ts"
import { useRefresh } from "../daemon/use-refresh.ts"
import { traffic } from "../daemon/village.ts"

/** As many as the daemon gives at a time. */
const FULL_PAGE = 30

/** A filter may read every request, which is too much to do at each change in a busy village. */
const FILTERED_REFRESH_MS = 3000

interface Page {
  readonly requests: ReadonlyArray<RequestSummary>
  readonly next?: string | undefined
}

interface Found extends Page {
  /** The query that it answers. */
  readonly asked: string
  readonly isSearching?: boolean
}

export function useSearch(query: Query, isFiltered: boolean): Omit<Loaded<Found>, "set"> {
  const asked = queryString(query)
  const [soFar, setSoFar] = useState<Found>()
  const loaded = useLoaded<Found>(async () => {
    const requests: Array<RequestSummary> = []
    for (let { before } = query; ;) {
      const page = await get<Page>(`requests?${queryString({ ...query, before })}`)
      requests.push(...page.requests)
      const isWanted = queryString(place.value.query) === asked
      if (!page.next || requests.length >= FULL_PAGE || !isWanted) return { asked, requests, next: page.next }
      setSoFar({ asked, requests, isSearching: true })
      before = page.next
    }
  }, [asked, isFiltered || traffic.value])
  const isCurrent = loaded.value?.asked === asked
  useRefresh(loaded, isFiltered && isCurrent && FILTERED_REFRESH_MS)
  // A refresh leaves the whole page in place, and does not grow it again from its start.
  return !isCurrent && soFar?.asked === asked ? { ...loaded, value: soFar } : loaded
}
