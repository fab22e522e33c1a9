import type { Stats } from "node:fs"

const MAX_KEPT = 200_000
/** Some file systems keep times so coarsely that a change this soon after another would not show. */
const SETTLE_MS = 2000

/** Keeps what `read` made of each file or folder for as long as that has not changed, so a second search is quick. */
export function cacheUntilChanged<A>(read: (file: string) => A): (file: string, entry: Stats) => A {
  const kept = new Map<string, { readonly stamp: string; readonly value: A }>()
  return (file, { ino, ctimeMs }) => {
    const stamp = `${ino}:${ctimeMs}`
    const known = kept.get(file)
    if (known?.stamp === stamp) return known.value

    const settled = Date.now() - ctimeMs > SETTLE_MS
    const value = read(file)
    if (kept.size === MAX_KEPT) kept.clear()
    if (settled) kept.set(file, { stamp, value })
    return value
  }
}
