// Where each node and edge of the map is drawn, for the SVG and the console alike.
import { graphlib, layout } from "@dagrejs/dagre"
import { displayWidth, printable } from "../problems/excerpt.ts"
import { arrange, type Block, GAP, type Point } from "./blocks.ts"
import { captionOf, type MapEdge, type MapNode, type VillageMap } from "./map.ts"
import { pathOf, type Seat } from "./paths.ts"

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
  /** `path` is an SVG path that ends at the target's outline. A `minor` edge may pass behind nodes: draw it faintly. */
  readonly edges: ReadonlyArray<MapEdge & { readonly path: string; readonly minor: boolean }>
}

/** Of one column of 14-pixel text, on the wide side. */
const COLUMN = 8.4
const LONGEST_LABEL = 28
const MARGIN = 16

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

const seatsIn = (
  { cells, width }: Block<Omit<PlacedNode, "x" | "y">>,
  corner: Point,
  right: number,
): Array<Seat<PlacedNode>> =>
  cells.map((cell) => ({
    node: { ...cell, x: corner.x + cell.x, y: corner.y + cell.y },
    left: corner.x,
    right,
    hemmed: { left: cell.x > cell.width, right: cell.x < width - cell.width },
  }))

export function placeMap(map: VillageMap): PlacedMap {
  const { guides, blocks, loose } = arrange(map.nodes.map(sized), map.edges)
  // The library keeps nodes in a plain object, where an id such as `constructor` would not be safe.
  const keys = new Map(blocks.flatMap(({ cells }, index) => cells.map(({ id }) => [id, `:${index}`])))
  const graph = new graphlib.Graph().setGraph({
    rankdir: "LR",
    nodesep: GAP.row + 8,
    ranksep: 72,
    marginx: MARGIN,
    marginy: MARGIN,
  })
  for (const [index, { width, height }] of blocks.entries()) graph.setNode(`:${index}`, { width, height })
  // It stacks a node's targets from the bottom up.
  for (const { from, to } of guides.toReversed()) graph.setEdge(keys.get(from), keys.get(to), {})
  layout(graph)

  const centred = blocks.map((block, index) => ({ ...block, ...(graph.node(`:${index}`) as Point) }))
  const layers = Map.groupBy(centred, ({ x }) => x)
  const halves = new Map(Array.from(layers, ([x, layer]) => [x, Math.max(...layer.map(({ width }) => width)) / 2]))
  const seated = centred.flatMap((block) => {
    const half = halves.get(block.x)!
    return seatsIn(block, { x: block.x - half, y: block.y - block.height / 2 }, block.x + half)
  })
  let { width = 0, height = 0 } = blocks.length > 0 ? (graph.graph() as Partial<PlacedMap>) : {}
  for (const block of loose) {
    seated.push(...seatsIn(block, { x: MARGIN, y: height + MARGIN }, MARGIN + block.width))
    width = Math.max(width, block.width + 2 * MARGIN)
    height += block.height + 2 * MARGIN
  }

  /** The points at which a guide passes other layers. */
  function crossings({ from, to }: MapEdge): Array<Point> {
    const { points } = graph.edge(keys.get(from), keys.get(to)) as { points: Array<Point> }
    const way = Math.sign(points.at(-1)!.x - points[0]!.x)
    return points.slice(1, -1).flatMap(({ x, y }) => {
      const half = halves.get(x)
      return half ? [-way, way].map((sign) => ({ x: x + sign * half, y })) : []
    })
  }

  const seats = new Map(seated.map((seat) => [seat.node.id, seat]))
  const major = new Set(guides)
  return {
    // With room for an edge that bows out of the last layer.
    width: Math.ceil(width) + (major.size < map.edges.length ? MARGIN : 0),
    height: Math.ceil(height),
    nodes: map.nodes.map(({ id }) => seats.get(id)!.node),
    edges: map.edges.map((edge) => ({
      ...edge,
      minor: !major.has(edge) && !edge.derived,
      path: pathOf(seats.get(edge.from)!, major.has(edge) ? crossings(edge) : [], seats.get(edge.to)!),
    })),
  }
}
