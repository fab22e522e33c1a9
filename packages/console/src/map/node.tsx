import type { VillageMap } from "@village/server/views/bodies"
import type { JSX } from "preact"
import { Icon } from "../controls/icon.tsx"
import { talkTo } from "../conversation/addressee.ts"
import { linkTo } from "../daemon/place.ts"
import { atWork } from "../daemon/village.ts"
import { showsCard } from "../members/judge-card.tsx"
import { words } from "./words.ts"

export type MapNode = VillageMap["nodes"][number]
export type MapEdge = VillageMap["edges"][number]

export const tintOf = ({ tint }: MapNode | MapEdge): string => (tint === undefined ? "" : `tint-${tint}`)
export const elementIdOf = ({ id }: MapNode): string => `node-${id}`

export function captionOf({ kind, status = "active", reception, teacher }: MapNode): string | undefined {
  const t = words()
  if (status !== "active") return t.judgeStatus[status]
  if (reception) return t.reception
  if (kind === "person") return t.person
  return teacher && t.learns
}

interface Props {
  readonly node: MapNode
  readonly isSelected: boolean
  /** Another is selected, and no edge joins the two. */
  readonly isAside: boolean
  readonly select: (node: MapNode) => void
  readonly point: (id: string | undefined) => void
}

export function Node({ node, isSelected, isAside, select, point }: Props): JSX.Element {
  const { id, kind, name, label, status = "", width, height } = node
  const [w, h] = [width / 2, height / 2]
  const caption = captionOf(node)
  const isLit = atWork.value.has(id)
  return (
    <g
      class={isLit ? "node lit" : isAside ? "node aside" : "node"}
      transform={`translate(${node.x} ${node.y})`}
      onMouseEnter={() => point(id)}
      onMouseLeave={() => point(undefined)}
    >
      <g
        id={elementIdOf(node)}
        class={`${kind} ${status} ${tintOf(node)}`}
        role="button"
        tabindex={0}
        aria-label={label}
        aria-description={[caption, isLit && words().atWork[kind]].filter(Boolean).join(", ")}
        aria-pressed={isSelected}
        onFocus={() => point(id)}
        onBlur={() => point(undefined)}
        onClick={() => select(node)}
        onKeyDown={(event) => {
          if (event.key !== "Enter" && event.key !== " ") return
          event.preventDefault()
          select(node)
        }}
      >
        {kind === "judge" ? (
          <polygon class="shape" points={`${-w},0 0,${-h} ${w},0 0,${h}`} />
        ) : (
          <rect class="shape" x={-w} y={-h} width={width} height={height} rx={kind === "person" ? h : 8} />
        )}
        <text y={caption ? -7 : 0}>{label}</text>
        {label !== name && <title>{name}</title>}
      </g>
      {caption && (
        <text class="caption" y={9} aria-hidden="true">
          {caption}
        </text>
      )}
      {!isSelected && <Shortcut node={node} />}
    </g>
  )
}

/** Under a mouse, saves selecting the node first. The keyboard and a finger have the same in the node's details. */
function Shortcut({ node: { id, kind, name, width, height } }: { node: MapNode }): JSX.Element | null {
  const t = words()
  if (kind === "person") return null
  const corner = kind === "judge" ? { x: width / 4, y: -height / 4 } : { x: width / 2, y: -height / 2 }
  return (
    <foreignObject class="shortcut" x={corner.x - 14} y={corner.y - 16} width={24} height={24}>
      {kind === "judge" ? (
        <a href={linkTo("judges", id)} tabIndex={-1} aria-label={t.edit(name)} {...showsCard(id)}>
          <Icon name="edit" />
        </a>
      ) : (
        <button tabIndex={-1} title={t.talkTo(name)} aria-label={t.talkTo(name)} onClick={() => talkTo(id)}>
          <Icon name="talk" />
        </button>
      )}
    </foreignObject>
  )
}
