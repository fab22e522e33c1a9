// A list that the daemon gives newest first, a page at a time, and that grows as the person scrolls to its old end.
import type { JSX } from "preact"
import { useEffect, useRef, useState } from "preact/hooks"
import { get } from "../daemon/client.ts"
import { type Loaded, useLoaded } from "../daemon/hooks.ts"
import { type Query, queryString } from "../daemon/place.ts"
import { traffic } from "../daemon/village.ts"

export interface Pages<Page> extends Pick<Loaded<ReadonlyArray<Page>>, "value" | "error" | "reload"> {
  /** Unset when there is nothing older. */
  readonly more: (() => void) | undefined
}

/** All the pages are loaded again after a change, since it may be in any of them. Their cursors sort by time. */
export function usePages<Page extends object>(route: string, query: Query = {}): Pages<Page> {
  const [oldest, setOldest] = useState<string>()
  const loaded = useLoaded(async () => {
    const pages: Array<Page & { readonly next?: string }> = []
    let before: string | undefined
    do {
      pages.push(await get(`${route}?${queryString({ ...query, before })}`))
      before = pages.at(-1)?.next
    } while (before && oldest && before >= oldest)
    return pages
  }, [oldest, traffic.value])
  const next = loaded.value?.at(-1)?.next
  return { ...loaded, more: next ? () => setOldest(next) : undefined }
}

/** It presses itself when it is scrolled into sight. */
export function MoreButton({ label, onClick }: { label: string; onClick: () => void }): JSX.Element {
  const button = useRef<HTMLButtonElement>(null)
  useEffect(() => {
    const observer = new IntersectionObserver((seen) => seen.at(-1)?.isIntersecting && onClick())
    observer.observe(button.current!)
    return () => observer.disconnect()
  }, [onClick])
  return (
    <button ref={button} class="button quiet more" onClick={onClick}>
      {label}
    </button>
  )
}
