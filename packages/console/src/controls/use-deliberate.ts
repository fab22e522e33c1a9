// A button that appears or moves under the pointer must not take a press that was meant for what was there before.
import type { ButtonHTMLAttributes } from "preact"
import { useLayoutEffect, useState } from "preact/hooks"

/** Longer than the gap within a double click or tap. */
const PAUSE_MS = 750

/**
 * Gives the props of buttons that do nothing for a moment after they appear, or one of `inputs` changes. A press in that
 * moment begins it again, so no run of clicks gets through, and a key that is held down never presses them.
 */
export function useDeliberate(inputs: ReadonlyArray<unknown>): (act: () => void) => ButtonHTMLAttributes {
  const [isReady, setReady] = useState(false)
  const [hastyPresses, setHastyPresses] = useState(0)
  useLayoutEffect(() => {
    setReady(false)
    const timer = setTimeout(setReady, PAUSE_MS, true)
    return () => clearTimeout(timer)
  }, [...inputs, hastyPresses])

  return (act) => ({
    type: "button",
    "aria-disabled": !isReady,
    onClick: ({ detail: clicks }) => (isReady && clicks <= 1 ? act() : setHastyPresses(hastyPresses + 1)),
    onKeyDown(event) {
      if (event.repeat && event.key !== "Tab") event.preventDefault()
    },
  })
}
