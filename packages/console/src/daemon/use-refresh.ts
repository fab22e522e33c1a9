import { useEffect, useRef } from "preact/hooks"
import type { Loaded } from "./hooks.ts"
import { inSight } from "./village.ts"

/** Loads again `ms` after each value has come, for as long as the page is in sight. */
export function useRefresh({ value, error, reload }: Omit<Loaded<unknown>, "set">, ms: number | false): void {
  // What is to be loaded may change while the timer runs.
  const latest = useRef(reload)
  latest.current = reload
  useEffect(() => {
    const timer = ms && value && !error && inSight.value ? setTimeout(() => latest.current(), ms) : undefined
    return () => clearTimeout(timer)
  }, [value, error, ms, inSight.value])
}
