import type { VillageMap } from "@village/server/views/bodies"
import type { JSX } from "preact"
import { IconButton } from "../controls/icon.tsx"
import { Empty, Pending } from "../controls/states.tsx"
import { get } from "../daemon/client.ts"
import { useLoaded } from "../daemon/hooks.ts"
import { revision } from "../daemon/village.ts"
import { words } from "./words.ts"
import { Drawing } from "./drawing.tsx"
import { useZoom } from "./use-zoom.ts"

export function MapView(): JSX.Element {
  const t = words()
  const map = useLoaded(() => get<VillageMap>("map"), [revision.value])
  if (!map.value) return <Pending of={map} />
  if (map.value.nodes.length === 0) return <Empty icon="map" title={t.emptyMap} help={t.noServants} />
  return <Canvas map={map.value} />
}

function Canvas({ map }: { map: VillageMap }): JSX.Element {
  const t = words()
  const { frame, scale, zoomBy, fit, drag } = useZoom(map)
  return (
    <section class="map" aria-label={t.views.map}>
      <div ref={frame} class="frame" onPointerMove={drag}>
        <Drawing map={map} scale={scale} />
      </div>
      <footer class="row apart">
        <ul class="legend">
          <li>
            <span class="mark servant" /> {t.servants}
          </li>
          <li>
            <span class="mark judge" /> {t.judges}
          </li>
          <li>
            <span class="stroke" /> {t.legend.edge}
          </li>
          <li>
            <span class="stroke derived" /> {t.legend.derived}
          </li>
        </ul>
        <div class="row">
          <IconButton icon="minus" label={t.zoomOut} onClick={() => zoomBy(0.8)} />
          <IconButton icon="plus" label={t.zoomIn} onClick={() => zoomBy(1.25)} />
          <IconButton icon="fit" label={t.zoomToFit} onClick={fit} />
        </div>
      </footer>
    </section>
  )
}
