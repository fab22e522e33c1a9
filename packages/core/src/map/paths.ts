import { GAP, type Point, type Size } from "./blocks.ts"

/** A node, and the sides of the layer that it stands in. Edges stay level inside a layer, and bend between layers. */
export interface Seat<Node = Point & Size> {
  readonly node: Node
  readonly left: number
  readonly right: number
  /** Whether it has neighbours in its block on that side. */
  readonly hemmed: Readonly<Record<Side, boolean>>
}

type Side = "left" | "right"

/** From a node to the side of its layer, by the gap above the nodes that are in the way. */
function wayOut(seat: Seat, side: Side): Array<Point> {
  const { x, y, width, height } = seat.node
  const sign = side === "left" ? -1 : 1
  const start = { x: x + (sign * width) / 2, y }
  if (!seat.hemmed[side]) return start.x === seat[side] ? [start] : [start, { x: seat[side], y }]
  const above = y - (height + GAP.row) / 2
  return [start, { x: start.x + sign * GAP.column, y: above }, { x: seat[side], y: above }]
}

/** An SVG path from the side of one node to the side of the other. */
export function pathOf(from: Seat, through: ReadonlyArray<Point>, to: Seat): string {
  const out = wayOut(from, to.left < from.left ? "left" : "right")
  const back = wayOut(to, to.left > from.left ? "left" : "right").reverse()
  const at = (x: number, y: number): string => `${Math.round(x)} ${Math.round(y)}`
  return [...out, ...through, ...back]
    .map((next, index, points) => {
      const last = points[index - 1]
      if (!last) return `M${at(next.x, next.y)}`
      // Between two nodes of one layer, an edge bows out to the right.
      const bend =
        next === back[0] && to.left === from.left ? Math.max(last.x, next.x) + GAP.column : (last.x + next.x) / 2
      return `C${at(bend, last.y)} ${at(bend, next.y)} ${at(next.x, next.y)}`
    })
    .join("")
}
