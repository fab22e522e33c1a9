import type { RefObject } from "preact"
import { useLayoutEffect, useRef } from "preact/hooks"

/** What was given the focus for want of another card. */
let standIn: HTMLElement | undefined

/**
 * For a card that goes away once it has been acted on. The focus passes to the next that matches `selector`, or waits for
 * one in the part of the page around it. It goes to a card as a whole, where a stray Enter presses nothing.
 */
export function useKeptFocus<Card extends HTMLElement>(selector: string): RefObject<Card | null> {
  const ref = useRef<Card>(null)
  useLayoutEffect(() => {
    const card = ref.current!
    const around = card.closest<HTMLElement>("article, aside, main")!
    if (around === standIn && around === document.activeElement) card.focus()
    return () => {
      if (card.contains(document.activeElement)) queueMicrotask(passOn)
    }

    function passOn(): void {
      if (document.activeElement !== document.body) return
      standIn = around
      around.tabIndex = -1
      const next = around.querySelector<HTMLElement>(selector)
      if (next) next.focus()
      else around.focus({ preventScroll: true })
    }
  }, [])
  return ref
}
