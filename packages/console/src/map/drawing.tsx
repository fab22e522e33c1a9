import type { VillageMap } from "@village/server/views/bodies"
import type { JSX } from "preact"
import { useState } from "preact/hooks"
import { addressee, talkTo } from "../conversation/addressee.ts"
import { linkTo } from "../daemon/place.ts"
import { activity, atWork } from "../daemon/village.ts"
import { showsCard } from "../members/judge-card.tsx"
import { words } from "./words.ts"

type Node = VillageMap["nodes"][number]

/** In the order of drawing, so that an edge which matters is never under one that does not. */
const EDGE_STATES = ["minor", "quiet", "near", "lit"] as const

export function Drawing({ map, scale }: { map: VillageMap; scale: number }): JSX.Element {
  const [pointedAt, point] = useState<string>()
  const travelled = new Set(activity.value?.working.map(({ from, id }) => `${from} ${id}`))
  const edges = Map.groupBy(map.edges, ({ from, to, minor }) =>
    travelled.has(`${from} ${to}`)
      ? "lit"
      : from === pointedAt || to === pointedAt
        ? "near"
        : minor
          ? "minor"
          : "quiet",
  )
  return (
    <svg width={map.width * scale} height={map.height * scale} viewBox={`0 0 ${map.width} ${map.height}`}>
      {EDGE_STATES.map((state) => (
        <g class={`edges ${state}`} marker-end={`url(#arrow-${state})`}>
          <marker
            id={`arrow-${state}`}
            viewBox="0 0 8 8"
            refX="8"
            refY="4"
            markerWidth="8"
            markerHeight="8"
            markerUnits="userSpaceOnUse"
            orient="auto"
          >
            <polygon points="0,0 8,4 0,8" />
          </marker>
          {edges.get(state)?.map(({ from, to, derived, path, label, labelAt }) => (
            <g key={`${from} ${to} ${label}`}>
              <path class={derived ? "derived" : ""} d={path} />
              {label && <text {...labelAt}>{words().edgeLabels[label]}</text>}
            </g>
          ))}
        </g>
      ))}
      {map.nodes.map((node) => (
        <g
          key={node.id}
          class={atWork.value.has(node.id) ? "node lit" : "node"}
          transform={`translate(${node.x} ${node.y})`}
          onMouseEnter={() => point(node.id)}
          onMouseLeave={() => point(undefined)}
          onFocusIn={() => point(node.id)}
          onFocusOut={() => point(undefined)}
        >
          {node.kind === "servant" && <ServantNode node={node} />}
          {node.kind === "judge" && <JudgeNode node={node} />}
          {node.kind === "person" && <PersonNode node={node} />}
        </g>
      ))}
    </svg>
  )
}

function ServantNode({ node }: { node: Node }): JSX.Element {
  const { id, name, width, height } = node
  return (
    <g
      class="servant"
      role="button"
      tabindex={0}
      aria-label={words().talkTo(name)}
      aria-current={addressee.value === id}
      onClick={() => talkTo(id)}
      onKeyDown={(event) => {
        if (event.key !== "Enter" && event.key !== " ") return
        event.preventDefault()
        talkTo(id)
      }}
    >
      <rect class="shape" x={-width / 2} y={-height / 2} width={width} height={height} rx={10} />
      <Label node={node} />
    </g>
  )
}

function JudgeNode({ node }: { node: Node }): JSX.Element {
  const { id, name, status } = node
  const [w, h] = [node.width / 2, node.height / 2]
  return (
    <a class={`judge ${status}`} href={linkTo("judges", id)} aria-label={words().edit(name)} {...showsCard(id)}>
      <polygon class="shape" points={`${-w},0 0,${-h} ${w},0 0,${h}`} />
      <Label node={node} />
    </a>
  )
}

function PersonNode({ node }: { node: Node }): JSX.Element {
  const { width, height } = node
  return (
    <g class="person">
      <rect class="shape" x={-width / 2} y={-height / 2} width={width} height={height} rx={height / 2} />
      <Label node={node} />
    </g>
  )
}

function Label({ node: { kind, label, status = "active", reception } }: { node: Node }): JSX.Element {
  const t = words()
  const role = reception ? t.reception : kind === "person" && t.person
  const caption = status === "active" ? role : t.judgeStatus[status]
  return (
    <>
      <text y={caption ? -7 : 0}>{label}</text>
      {caption && (
        <text class="caption" y={10}>
          {caption}
        </text>
      )}
    </>
  )
}
