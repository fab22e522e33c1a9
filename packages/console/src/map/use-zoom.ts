import type { VillageMap } from "@village/server/views/bodies"
import type { RefObject } from "preact"
import { useLayoutEffect, useRef, useState } from "preact/hooks"

/** Left alone, the map fits its frame, but is never too small to read: it scrolls instead. */
const READABLE = { least: 0.65, most: 1.25 }
const CHOSEN = { least: 0.1, most: 2.5 }

const within = (scale: number, { least, most }: typeof CHOSEN): number => Math.max(least, Math.min(most, scale))

interface Zoom {
  /** For the element that scrolls. */
  readonly frame: RefObject<HTMLDivElement | null>
  readonly scale: number
  readonly zoomBy: (factor: number) => void
  readonly fit: () => void
  readonly drag: (event: PointerEvent) => void
}

export function useZoom({ width, height, nodes }: VillageMap): Zoom {
  const frame = useRef<HTMLDivElement>(null)
  const [fitting, setFitting] = useState(1)
  const [chosen, setChosen] = useState<number>()
  const scale = chosen ?? within(fitting, READABLE)
  /** The point of the map that is kept in the middle as the scale changes. */
  const middle = useRef({ x: 0, y: nodes.find(({ reception }) => reception)?.y ?? 0 })

  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => {
      const room = entry!.contentRect
      setFitting(Math.min(room.width / width, room.height / height))
    })
    observer.observe(frame.current!)
    return () => observer.disconnect()
  }, [width, height])

  useLayoutEffect(() => {
    const { clientWidth, clientHeight } = frame.current!
    frame.current!.scrollTo(middle.current.x * scale - clientWidth / 2, middle.current.y * scale - clientHeight / 2)
  }, [scale])

  function zoomTo(next: number): void {
    const { scrollLeft, scrollTop, scrollWidth, scrollHeight, clientWidth, clientHeight } = frame.current!
    middle.current = {
      x: ((scrollLeft + clientWidth / 2) / scrollWidth) * width,
      y: ((scrollTop + clientHeight / 2) / scrollHeight) * height,
    }
    setChosen(within(next, CHOSEN))
  }

  return {
    frame,
    scale,
    zoomBy: (factor) => zoomTo(scale * factor),
    fit: () => zoomTo(Math.min(fitting, READABLE.most)),
    drag({ buttons, pointerType, movementX, movementY }) {
      if (buttons === 1 && pointerType === "mouse") frame.current?.scrollBy(-movementX, -movementY)
    },
  }
}
