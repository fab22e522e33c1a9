import type { JSX } from "preact"
import { atWork } from "../daemon/village.ts"
import type { MapNode } from "./node.tsx"

/** Selects a member from a list. */
export const MemberButton = (props: {
  node: MapNode
  note?: string | undefined
  select: (node: MapNode) => void
}): JSX.Element => (
  <button
    class={atWork.value.has(props.node.id) ? "member-button lit" : "member-button"}
    onClick={() => props.select(props.node)}
  >
    <span class={`mark ${props.node.kind}`} />
    <bdi class="clip">{props.node.name}</bdi> {props.note && <span class="faint">{props.note}</span>}
  </button>
)
