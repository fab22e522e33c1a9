// Which row each member stands in. The rows are filled like lines of text, so the map is as wide as it is allowed to be.
import * as Arr from "effect/Array"
import type { MapEdge, MapNode } from "./map.ts"

/** The least room between two nodes of a row. */
export const GAP = 16
/** Up to this size, each step of a message's way has a row of its own. A larger village would be a tall, thin column. */
const SMALL = { nodes: 12, edges: 40, layers: 6 }

type Node = MapNode & { readonly width: number }

export interface Arrangement<Of> {
  readonly rows: ReadonlyArray<ReadonlyArray<Of>>
  /** The edges that decided the order. */
  readonly guides: ReadonlySet<MapEdge>
}

export const widthOf = (row: ReadonlyArray<Node>): number => row.reduce((sum, { width }) => sum + width + GAP, 0)

/** As few rows as will hold them, all of about one length. */
function wrapped<Of extends Node>(nodes: ReadonlyArray<Of>, room: number): Array<Array<Of>> {
  for (let count = Math.ceil(widthOf(nodes) / room); ; count++) {
    const rows = Arr.split(nodes, count)
    if (rows.every((row) => row.length === 1 || widthOf(row) <= room)) return rows
  }
}

/** Each member lies below all who send to it, but for the edge that closes a circle. */
function layersOf<Of extends Node>(nodes: ReadonlyArray<Of>, edges: ReadonlyArray<MapEdge>): Array<Array<Of>> {
  const seen = new Set<string>()
  const sendersFirst: Array<string> = []
  function visit(id: string): void {
    if (seen.has(id)) return
    seen.add(id)
    for (const { from, to } of edges) if (from === id) visit(to)
    sendersFirst.unshift(id)
  }
  for (const { id } of nodes) visit(id)

  const depths = new Map<string, number>()
  for (const id of sendersFirst) {
    const above = edges.flatMap(({ from, to }) => (to === id ? (depths.get(from) ?? []) : []))
    depths.set(id, Math.max(-1, ...above) + 1)
  }
  const layers: Array<Array<Of>> = []
  for (const node of nodes) (layers[depths.get(node.id)!] ??= []).push(node)
  return layers
}

/** The first edge that reaches each node, going out from each in turn. */
function spanningEdges(nodes: ReadonlyArray<Node>, edges: ReadonlyArray<MapEdge>): Array<MapEdge> {
  const leaving = Map.groupBy(edges, ({ from }) => from)
  const placed = new Set<string>()
  const kept: Array<MapEdge> = []
  for (const { id } of nodes) {
    const queue = placed.has(id) ? [] : [id]
    placed.add(id)
    for (const from of queue)
      for (const edge of leaving.get(from) ?? []) {
        if (placed.has(edge.to)) continue
        placed.add(edge.to)
        queue.push(edge.to)
        kept.push(edge)
      }
  }
  return kept
}

/** A team is a member, and those whom it is the first to reach and who lead no team. The unconnected come last. */
function teamsOf<Of extends Node>(nodes: ReadonlyArray<Of>, guides: ReadonlyArray<MapEdge>): Array<Array<Of>> {
  const byId = new Map(nodes.map((node) => [node.id, node]))
  const leaving = Map.groupBy(guides, ({ from }) => from)
  const reached = new Set(guides.map(({ to }) => to))
  const standsAlone = ({ id, kind }: Of): boolean => !leaving.has(id) && kind !== "judge"
  function teamsFrom(lead: Of): Array<Array<Of>> {
    const [leads, members] = split((leaving.get(lead.id) ?? []).map(({ to }) => byId.get(to)!))
    return [[lead, ...members], ...leads.flatMap(teamsFrom)]
  }
  const split = (some: ReadonlyArray<Of>) =>
    [some.filter((node) => !standsAlone(node)), some.filter(standsAlone)] as const
  const [roots, loose] = split(nodes.filter(({ id }) => !reached.has(id)))
  return [...roots.flatMap(teamsFrom), loose].filter((team) => team.length > 0)
}

export function arrange<Of extends Node>(
  members: ReadonlyArray<Of>,
  edges: ReadonlyArray<MapEdge>,
  room: number,
): Arrangement<Of> {
  // A judge that the reception does not reach still leads those whom it routes to.
  const rank = ({ reception, kind }: Of): number => (reception ? 0 : kind === "judge" ? 1 : 2)
  const nodes = members.toSorted((a, b) => rank(a) - rank(b))
  if (nodes.length <= SMALL.nodes && edges.length <= SMALL.edges) {
    // A retry leads back along a flow, so it has no say in what comes after what.
    const onward = edges.filter(({ label }) => label !== "retry")
    const layers = layersOf(nodes, onward)
    if (layers.length <= SMALL.layers)
      return { rows: layers.flatMap((layer) => wrapped(layer, room)), guides: new Set(edges) }
  }

  // A judge that checks the answers of many teams belongs to none of them.
  const asking = edges.filter(({ label }) => !label)
  const guides = spanningEdges(nodes, asking)
  const rows: Array<Array<Of>> = []
  for (const team of teamsOf(nodes, guides)) {
    const last = rows.at(-1)
    if (last && widthOf(last) + widthOf(team) <= room) last.push(...team)
    else rows.push(...wrapped(team, room))
  }
  return { rows, guides: new Set(guides) }
}
