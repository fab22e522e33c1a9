// Laid out in layers with all of its edges, a village of fifty is one endless column or a tangle many screens wide.
// So a large one is placed by the shortest paths from its reception, and the nodes at their ends are set in grids.
import type { MapEdge, MapNode, VillageMap } from "./map.ts"

export interface Point {
  readonly x: number
  readonly y: number
}

export interface Size {
  readonly width: number
  readonly height: number
}

/** Nodes that are placed as one. A cell's `x` and `y` are its centre, from the block's top left corner. */
export interface Block<Node> extends Size {
  readonly cells: ReadonlyArray<Node & Point>
}

export interface Arrangement<Node> {
  /** The edges that decide where the blocks go. */
  readonly guides: ReadonlyArray<MapEdge>
  readonly blocks: ReadonlyArray<Block<Node>>
  /** Nodes that no guide touches. They are drawn under the rest. */
  readonly loose: ReadonlyArray<Block<Node>>
}

/** Edges run along the gaps between rows, and turn in the gaps between columns. */
export const GAP = { row: 18, column: 36 }
const SMALL = { nodes: 12, edges: 30 }
/** A longer path starts again from the left, as a line of text does. */
const LONGEST_PATH = 5

function gridOf<Node extends Size>(nodes: ReadonlyArray<Node>, mostColumns: number): Block<Node> {
  const width = Math.max(...nodes.map((node) => node.width))
  const height = Math.max(...nodes.map((node) => node.height))
  const rows = Math.ceil(nodes.length / mostColumns)
  const columns = Math.ceil(nodes.length / rows)
  return {
    width: columns * (width + GAP.column) - GAP.column,
    height: rows * (height + GAP.row) - GAP.row,
    cells: nodes.map((node, at) => ({
      ...node,
      width,
      x: (at % columns) * (width + GAP.column) + width / 2,
      y: Math.floor(at / columns) * (height + GAP.row) + height / 2,
    })),
  }
}

/** The first edge that reaches each node, going out from the reception. */
function spanningEdges({ nodes, edges }: VillageMap): Array<MapEdge> {
  const leaving = Map.groupBy(edges, ({ from }) => from)
  const placed = new Set<string>()
  const kept: Array<MapEdge> = []
  for (const { id } of nodes.toSorted((a, b) => Number(b.reception) - Number(a.reception))) {
    const queue = placed.has(id) ? [] : [{ from: id, steps: 0 }]
    placed.add(id)
    for (const { from, steps } of queue) {
      if (steps === LONGEST_PATH) break
      for (const edge of leaving.get(from) ?? []) {
        if (placed.has(edge.to)) continue
        placed.add(edge.to)
        queue.push({ from: edge.to, steps: steps + 1 })
        kept.push(edge)
      }
    }
  }
  return kept
}

export function arrange<Node extends MapNode & Size>(
  nodes: ReadonlyArray<Node>,
  edges: VillageMap["edges"],
): Arrangement<Node> {
  if (nodes.length <= SMALL.nodes && edges.length <= SMALL.edges)
    return { guides: edges, blocks: nodes.map((node) => gridOf([node], 1)), loose: [] }

  const guides = spanningEdges({ nodes, edges })
  const parents = new Map(guides.map(({ from, to }) => [to, from]))
  const leads = new Set(parents.values())
  const { loose = [], joined = [] } = Object.groupBy(nodes, ({ id }) =>
    leads.has(id) || parents.has(id) ? "joined" : "loose",
  )
  const groups = Map.groupBy(joined, ({ id, kind }) => (leads.has(id) ? id : `${kind}s of ${parents.get(id)}`))
  // A cell is about three times as wide as it is tall, so this many columns make the whole roughly square.
  const columns = Math.ceil(Math.sqrt(nodes.length / 3.5))
  return {
    guides,
    blocks: Array.from(groups.values(), (group) => gridOf(group, group.length > 3 ? columns : 1)),
    loose: Array.from(Map.groupBy(loose, ({ kind }) => kind).values(), (group) => gridOf(group, columns)),
  }
}
