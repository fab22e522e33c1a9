import type { VillageMap } from "@village/server/views/bodies"
import type { JSX } from "preact"
import { useState } from "preact/hooks"
import { activity } from "../daemon/village.ts"
import { type MapEdge, type MapNode, Node, tintOf } from "./node.tsx"
import { words } from "./words.ts"

/** In the order of drawing, so that an edge which matters is never under one that does not. */
const EDGE_STATES = ["minor", "quiet", "near", "lit"] as const

interface Props {
  readonly map: VillageMap
  readonly scale: number
  readonly shift: { readonly x: number; readonly y: number }
  readonly selected: MapNode | undefined
  readonly select: (node: MapNode) => void
}

export function Drawing({ map, scale, shift, selected, select }: Props): JSX.Element {
  const [pointedAt, point] = useState<string>()
  const picked = selected?.id ?? pointedAt
  const isNear = ({ from, to }: MapEdge): boolean => from === picked || to === picked
  const travelled = new Set(activity.value?.working.map(({ from, id }) => `${from} ${id}`))
  const edges = Map.groupBy(map.edges, (edge) =>
    travelled.has(`${edge.from} ${edge.to}`) ? "lit" : isNear(edge) ? "near" : edge.minor ? "minor" : "quiet",
  )
  const joined = new Set([picked, ...map.edges.filter(isNear).flatMap(({ from, to }) => [from, to])])
  return (
    <svg
      class={selected ? "with-selection" : ""}
      width={map.width * scale}
      height={map.height * scale}
      viewBox={`0 0 ${map.width} ${map.height}`}
      style={{ translate: `${shift.x}px ${shift.y}px` }}
    >
      <marker
        id="arrow"
        viewBox="0 0 8 8"
        refX="7"
        refY="4"
        markerWidth="8"
        markerHeight="8"
        markerUnits="userSpaceOnUse"
        orient="auto"
      >
        <polygon points="0,0.5 8,4 0,7.5" />
      </marker>
      {EDGE_STATES.map((state) => (
        <g class={`edges ${state}`} marker-end="url(#arrow)">
          {edges.get(state)?.map((edge) => (
            <path key={keyOf(edge)} class={`${edge.derived ? "derived" : ""} ${tintOf(edge)}`} d={edge.path} />
          ))}
        </g>
      ))}
      <g class="edges" aria-hidden="true">
        {map.edges.map(
          (edge) =>
            edge.label &&
            edge.labelAt && (
              <text key={keyOf(edge)} {...edge.labelAt}>
                {words().edgeLabels[edge.label]}
              </text>
            ),
        )}
      </g>
      {/* In the order of reading, which is then the order of Tab. */}
      {map.nodes
        .toSorted((a, b) => a.y - b.y || a.x - b.x)
        .map((node) => (
          <Node
            key={node.id}
            node={node}
            isSelected={node === selected}
            isAside={selected !== undefined && !joined.has(node.id)}
            select={select}
            point={point}
          />
        ))}
    </svg>
  )
}

const keyOf = ({ from, to, label }: MapEdge): string => `${from} ${to} ${label}`
