// The village as a graph. A judge's edges are derived from its rules each time, and only while it is active.
import { type JudgeStatus, judgeStatus, targetsOf } from "../workspace/judge-status.ts"
import type { Workspace } from "../workspace/workspace.ts"

export interface MapNode {
  readonly id: string
  readonly name: string
  readonly kind: "servant" | "judge"
  readonly reception: boolean
  /** A judge's. */
  readonly status?: JudgeStatus["status"]
}

export interface MapEdge {
  readonly from: string
  readonly to: string
  /** It comes from a judge's rules. */
  readonly derived: boolean
}

export interface VillageMap {
  readonly nodes: ReadonlyArray<MapNode>
  readonly edges: ReadonlyArray<MapEdge>
}

export function mapOf(workspace: Workspace): VillageMap {
  const nodes: Array<MapNode> = []
  const edges: Array<MapEdge> = []
  for (const { id, name, connectedAgents } of workspace.servants.values()) {
    nodes.push({ id, name, kind: "servant", reception: id === workspace.reception })
    for (const to of new Set(connectedAgents)) if (to !== id) edges.push({ from: id, to, derived: false })
  }
  for (const judge of workspace.judges.values()) {
    const { id, name } = judge
    const status = judgeStatus(workspace, judge)
    nodes.push({ id, name, kind: "judge", reception: id === workspace.reception, status: status.status })
    if (status.status === "active") for (const to of targetsOf(status.file)) edges.push({ from: id, to, derived: true })
  }
  return { nodes, edges }
}

/** The second line of a node's label: why a judge is not active, or that it is the reception. */
export const captionOf = ({ status, reception }: MapNode): string =>
  status !== undefined && status !== "active" ? status : reception ? "reception" : ""
