// Where each node and edge of the map is drawn, for the SVG and the console alike.
import { graphlib, layout } from "@dagrejs/dagre"
import { displayWidth, printable } from "../problems/excerpt.ts"
import { captionOf, type MapEdge, type MapNode, type VillageMap } from "./map.ts"

interface Point {
  readonly x: number
  readonly y: number
}

/** `x` and `y` are its centre. */
export interface PlacedNode extends MapNode, Point {
  /** The name, on one line and cut to fit. */
  readonly label: string
  readonly width: number
  readonly height: number
}

export interface PlacedMap {
  readonly width: number
  readonly height: number
  readonly nodes: ReadonlyArray<PlacedNode>
  /** `path` is an SVG path that ends at the target's outline. */
  readonly edges: ReadonlyArray<MapEdge & { readonly path: string }>
}

/** Of one column of 14-pixel text, on the wide side. */
const COLUMN = 8.4
const LONGEST_LABEL = 28
/** Past this many, routing every edge round the nodes takes minutes. Only enough are routed to place the nodes. */
const ROUTED_EDGES = 300

function sized(node: MapNode): Omit<PlacedNode, "x" | "y"> {
  const characters = [...printable(node.name).replaceAll(/[\s\p{Noncharacter_Code_Point}]+/gu, " ")]
  const label =
    characters.length > LONGEST_LABEL ? `${characters.slice(0, LONGEST_LABEL - 1).join("")}…` : characters.join("")
  const text = Math.max(displayWidth(label), captionOf(node).length * 0.8) * COLUMN
  return {
    ...node,
    label,
    ...(node.kind === "judge"
      ? { width: Math.round(text * 1.5 + 48), height: 76 }
      : { width: Math.round(text + 32), height: 44 }),
  }
}

/** The first edge that reaches each node, going out from the reception. */
function spanningEdges({ nodes, edges }: VillageMap): Array<MapEdge> {
  const leaving = Map.groupBy(edges, ({ from }) => from)
  const placed = new Set<string>()
  const kept: Array<MapEdge> = []
  for (const { id } of nodes.toSorted((a, b) => Number(b.reception) - Number(a.reception))) {
    const queue = placed.has(id) ? [] : [id]
    placed.add(id)
    for (const from of queue) {
      for (const edge of leaving.get(from) ?? []) {
        if (placed.has(edge.to)) continue
        placed.add(edge.to)
        queue.push(edge.to)
        kept.push(edge)
      }
    }
  }
  return kept
}

/** From the side of one node to the side of the other, level at each point on the way. */
function pathOf(from: PlacedNode, through: ReadonlyArray<Point>, to: PlacedNode): string {
  const side = to.x > from.x ? 0.5 : -0.5
  let last: Point = { x: from.x + side * from.width, y: from.y }
  const at = (x: number, y: number): string => `${Math.round(x)} ${Math.round(y)}`
  let path = `M${at(last.x, last.y)}`
  for (const next of [...through, { x: to.x - side * to.width, y: to.y }]) {
    const middle = (last.x + next.x) / 2
    path += `C${at(middle, last.y)} ${at(middle, next.y)} ${at(next.x, next.y)}`
    last = next
  }
  return path
}

export function placeMap(map: VillageMap): PlacedMap {
  // The library keeps nodes in a plain object, where an id such as `constructor` would not be safe.
  const key = (id: string): string => `:${id}`
  const graph = new graphlib.Graph().setGraph({ rankdir: "LR", nodesep: 18, ranksep: 72, marginx: 16, marginy: 16 })
  for (const node of map.nodes) graph.setNode(key(node.id), sized(node))
  for (const { from, to } of map.edges.length > ROUTED_EDGES ? spanningEdges(map) : map.edges)
    graph.setEdge(key(from), key(to), {})
  layout(graph)

  const placed = (id: string): PlacedNode => graph.node(key(id)) as PlacedNode
  const { width = 0, height = 0 } = map.nodes.length > 0 ? (graph.graph() as Partial<PlacedMap>) : {}
  return {
    width: Math.ceil(width),
    height: Math.ceil(height),
    nodes: map.nodes.map((node) => ({ ...sized(node), x: placed(node.id).x, y: placed(node.id).y })),
    edges: map.edges.map((edge) => {
      const routed = graph.edge(key(edge.from), key(edge.to)) as { points: Array<Point> } | undefined
      return { ...edge, path: pathOf(placed(edge.from), routed?.points.slice(2, -2) ?? [], placed(edge.to)) }
    }),
  }
}
