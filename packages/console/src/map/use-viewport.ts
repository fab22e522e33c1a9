// Which part of the map is in view, and how large. The frame scrolls, so a wheel, a finger and Tab need no code here.
import type { VillageMap } from "@village/server/views/bodies"
import type { JSX, RefObject } from "preact"
import { useLayoutEffect, useRef, useState } from "preact/hooks"

export interface Size {
  readonly width: number
  readonly height: number
}

interface Point {
  readonly x: number
  readonly y: number
}

/** Left alone, the map grows to fill its frame, but never shrinks: it scrolls instead. */
const READABLE = { least: 1, most: 1.4 }
const CHOSEN = { least: 0.02, most: 2.5 }
/** A press that moves no further than this many pixels is a click. */
const SLOP = 4
const NOWHERE = { x: 0, y: 0 }

const within = (value: number, { least, most }: typeof CHOSEN): number => Math.max(least, Math.min(most, value))

interface Viewport {
  /** For the element that scrolls. */
  readonly frame: JSX.IntrinsicElements["div"] & { readonly ref: RefObject<HTMLDivElement | null> }
  readonly scale: number
  /** How far the map has been dragged past where the frame can scroll. */
  readonly shift: Point
  readonly zoomBy: (factor: number) => void
  readonly fit: () => void
  /** Brings a node into view, at a size that can be read. */
  readonly reveal: (node: Point & Size) => void
}

export function useViewport({ width, height }: VillageMap, room: Size): Viewport {
  const ref = useRef<HTMLDivElement>(null)
  const fitting = Math.min(room.width / width, room.height / height)
  /** `middle` is the point of the map that is to be brought to the middle of the frame. */
  const [view, setView] = useState<{ scale?: number | undefined; middle?: Point }>({})
  const [shift, setShift] = useState(NOWHERE)
  const scale = view.scale ?? within(fitting, READABLE)
  const press = useRef({ ...NOWHERE, isDrag: false }).current

  useLayoutEffect(() => {
    if (!view.middle) return
    const { clientWidth, clientHeight } = ref.current!
    ref.current!.scrollTo(view.middle.x * scale - clientWidth / 2, view.middle.y * scale - clientHeight / 2)
  }, [view])

  function show(next: typeof view): void {
    setShift(NOWHERE)
    setView(next)
  }

  /** The part of the map that is in the frame. */
  function visible(): DOMRect {
    const frame = ref.current!.getBoundingClientRect()
    const drawing = ref.current!.firstElementChild!.getBoundingClientRect()
    return new DOMRect(...[frame.x - drawing.x, frame.y - drawing.y, frame.width, frame.height].map((n) => n / scale))
  }

  function zoomTo(next: number): void {
    const seen = visible()
    show({ scale: within(next, CHOSEN), middle: { x: seen.x + seen.width / 2, y: seen.y + seen.height / 2 } })
  }

  function panBy(x: number, y: number): void {
    const frame = ref.current!
    const { scrollLeft, scrollTop, clientWidth, clientHeight } = frame
    frame.scrollBy(-x, -y)
    const rest = { x: x + frame.scrollLeft - scrollLeft, y: y + frame.scrollTop - scrollTop }
    const upToHalf = (value: number, of: number): number => within(value, { least: -of / 2, most: of / 2 })
    setShift((was) => ({ x: upToHalf(was.x + rest.x, clientWidth), y: upToHalf(was.y + rest.y, clientHeight) }))
  }

  return {
    scale,
    shift,
    zoomBy: (factor) => zoomTo(scale * factor),
    fit: () => zoomTo(Math.min(fitting, READABLE.most)),
    reveal(node) {
      const { left, right, top, bottom } = visible()
      const isInView =
        Math.min(node.x - left, right - node.x) >= node.width / 2 &&
        Math.min(node.y - top, bottom - node.y) >= node.height / 2
      if (scale < READABLE.least) show({ middle: node })
      else if (!isInView) show({ ...view, middle: node })
    },
    frame: {
      ref,
      onPointerDown: ({ clientX, clientY }) => Object.assign(press, { x: clientX, y: clientY, isDrag: false }),
      onPointerMove({ buttons, pointerType, pointerId, clientX, clientY }) {
        if (buttons !== 1 || pointerType !== "mouse") return
        const [x, y] = [clientX - press.x, clientY - press.y]
        if (!press.isDrag && Math.hypot(x, y) <= SLOP) return
        // The click that ends a drag then goes to the frame, and not to the node at which it began.
        ref.current!.setPointerCapture(pointerId)
        Object.assign(press, { x: clientX, y: clientY, isDrag: true })
        panBy(x, y)
      },
      // The browser would drag a link away.
      onDragStart: (event) => event.preventDefault(),
    },
  }
}
