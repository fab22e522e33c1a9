import type { VillageMap } from "@village/server/views/bodies"
import type { JSX } from "preact"
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks"
import { IconButton } from "../controls/icon.tsx"
import { Empty, Pending } from "../controls/states.tsx"
import { get } from "../daemon/client.ts"
import { useLoaded } from "../daemon/hooks.ts"
import { goTo, linkTo, place } from "../daemon/place.ts"
import { activity, revision } from "../daemon/village.ts"
import { Details, DETAILS_ID } from "./details.tsx"
import { Drawing } from "./drawing.tsx"
import { Finder } from "./finder.tsx"
import { elementIdOf, type MapNode } from "./node.tsx"
import { type Size, useViewport } from "./use-viewport.ts"
import { words } from "./words.ts"

/** What a scroll bar takes of the view's width, and the bars above and below the map of its height. */
const TRIM = { width: 12, height: 100 }
/** The map is laid out anew only when its room has changed by this much. */
const WIDTH_STEP = 20
const LEAST_WIDTH = 280

export function MapView(): JSX.Element {
  const view = useRef<HTMLElement>(null)
  const [room, setRoom] = useState<Size>()
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => {
      const { width, height } = entry!.contentRect
      if (width > 0) setRoom({ width: width - TRIM.width, height: height - TRIM.height })
    })
    observer.observe(view.current!)
    return () => observer.disconnect()
  }, [])
  return (
    <section ref={view} class="map" aria-label={words().views.map}>
      {room && <MapFor room={room} />}
    </section>
  )
}

function MapFor({ room }: { room: Size }): JSX.Element {
  const t = words()
  const width = Math.max(LEAST_WIDTH, room.width - (room.width % WIDTH_STEP))
  const map = useLoaded(() => get<VillageMap>(`map?width=${width}`), [revision.value, width])
  if (!map.value) return <Pending of={map} />
  if (map.value.nodes.length === 0) return <Empty icon="map" title={t.emptyMap} help={t.noServants} />
  return <Canvas map={map.value} room={room} />
}

function Canvas({ map, room }: { map: VillageMap; room: Size }): JSX.Element {
  const t = words()
  const { frame, scale, shift, zoomBy, fit, reveal } = useViewport(map, room)
  const selected = map.nodes.find(({ id }) => place.value.view === "map" && id === place.value.id)
  /** Counts the selections, since choosing the same member again must show it again. */
  const [choices, setChoices] = useState(0)

  function select({ id }: MapNode): void {
    goTo(linkTo("map", id), { replace: true })
    setChoices(choices + 1)
  }

  function close(): void {
    if (!selected) return
    document.getElementById(elementIdOf(selected))?.focus({ preventScroll: true })
    goTo(linkTo("map"), { replace: true })
  }

  useLayoutEffect(() => selected && reveal(selected), [selected?.id, selected?.x, selected?.y, choices])
  useLayoutEffect(() => {
    if (choices > 0) document.getElementById(DETAILS_ID)?.focus()
  }, [choices])

  // The view follows the work, unless the person is looking at something of their own choice.
  const newest = map.nodes.find(({ id }) => id === activity.value?.working.at(-1)?.id)
  useEffect(() => {
    const isInUse = selected || scale < 1 || frame.ref.current!.matches(":hover, :focus-within")
    if (newest && !isInUse) reveal(newest)
  }, [newest?.id])

  return (
    <div class="canvas" onKeyDown={({ key }) => key === "Escape" && close()}>
      <Finder nodes={map.nodes} select={select} />
      <div class="frame" {...frame}>
        <Drawing map={map} scale={scale} shift={shift} selected={selected} select={select} />
      </div>
      {selected && <Details map={map} node={selected} select={select} close={close} />}
      <footer class="row apart">
        <Legend />
        <div class="row">
          <IconButton icon="minus" label={t.zoomOut} onClick={() => zoomBy(0.8)} />
          <IconButton icon="plus" label={t.zoomIn} onClick={() => zoomBy(1.25)} />
          <IconButton icon="fit" label={t.zoomToFit} onClick={fit} />
        </div>
      </footer>
    </div>
  )
}

function Legend(): JSX.Element {
  const t = words()
  const entries = {
    "mark servant": t.servants,
    "mark judge": t.judges,
    "mark person": t.legend.people,
    stroke: t.legend.edge,
    "stroke derived": t.legend.derived,
  }
  return (
    <ul class="legend">
      {Object.entries(entries).map(([sample, meaning]) => (
        <li>
          <span class={sample} /> {meaning}
        </li>
      ))}
    </ul>
  )
}
