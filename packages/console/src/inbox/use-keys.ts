import { useLayoutEffect } from "preact/hooks"

/** Hears the keys that are pressed outside any field, and are no browser's shortcut. `onKey` says whether it used one. */
export function useKeys(onKey: (key: string) => boolean): void {
  useLayoutEffect(() => {
    function hear(event: KeyboardEvent): void {
      const { key, repeat, ctrlKey, metaKey, altKey, target } = event
      // A key that is held down would go on to settle items that nobody has read.
      if (repeat || ctrlKey || metaKey || altKey || (target as Element).matches("input, textarea, select")) return
      if (onKey(key)) event.preventDefault()
    }
    addEventListener("keydown", hear)
    return () => removeEventListener("keydown", hear)
  })
}
