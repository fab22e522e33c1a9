// Keeps lines apart. Edges run level in the channel between two rows, and pass rows by a trunk at the map's side.
// Those that share a line are a bundle, and no two bundles ever have the same stretch of a channel or a side.
import type { MapEdge } from "./map.ts"

/** Between two lines that run side by side. */
export const LANE = 9

/** A node whose place in its row is settled. */
export interface Seat {
  readonly row: number
  readonly x: number
  readonly width: number
}

/** From `least` to `most`, along a channel or a side. Lane 0 is the top of a channel, and the inside of a side. */
export interface Stretch {
  least: number
  most: number
  lane: number
}

/** A bundle's line in one channel. Channel `n` lies below row `n`. */
export interface Run extends Stretch {
  readonly channel: number
  /** The `x` at which it meets each of its nodes. */
  readonly ports: Map<string, number>
}

export interface Bundle {
  readonly edges: ReadonlyArray<MapEdge>
  readonly runs: ReadonlyMap<number, Run>
  /** It spans channels. */
  readonly trunk?: (Stretch & { readonly side: "left" | "right" }) | undefined
}

/** The channels by which an edge leaves and arrives: at each end, the one that faces the other end. */
export const channelsOf = (from: Seat, to: Seat): readonly [number, number] => [
  to.row < from.row ? from.row - 1 : from.row,
  to.row > from.row ? to.row - 1 : to.row,
]

const stretchOver = (places: ReadonlyArray<number>): Stretch => ({
  least: Math.min(...places),
  most: Math.max(...places),
  lane: 0,
})

/** Gives each the first lane in which it keeps `clearance` from the others, the shortest first. */
function shareOut(stretches: ReadonlyArray<Stretch>, clearance: number): void {
  const lanes: Array<Array<Stretch>> = []
  for (const stretch of stretches.toSorted((a, b) => a.most - a.least - (b.most - b.least))) {
    const isClear = ({ least, most }: Stretch) => least > stretch.most + clearance || most < stretch.least - clearance
    while (lanes[stretch.lane]?.every(isClear) === false) stretch.lane++
    lanes[stretch.lane] = [...(lanes[stretch.lane] ?? []), stretch]
  }
}

/** The place on a node's top or bottom that is nearest to its middle, and clear of other lines if any is. */
function freePort({ x, width }: Seat, taken: ReadonlyArray<number>): number {
  let best = { x, clearance: -1 }
  for (let offset = 0; offset <= width / 2 - LANE && best.clearance < LANE + 3; offset += 2)
    for (const tried of [x + offset, x - offset]) {
      const clearance = Math.min(LANE + 3, ...taken.map((other) => Math.abs(other - tried)))
      if (clearance > best.clearance) best = { x: tried, clearance }
    }
  return best.x
}

/** `seats` lie between 0 and `width`. */
export function bundlesOf(
  groups: Iterable<ReadonlyArray<MapEdge>>,
  seats: ReadonlyMap<string, Seat>,
  width: number,
): Array<Bundle> {
  const takenPorts: Array<Array<number>> = []
  const bundles = Array.from(groups, (edges): Bundle => {
    const ports = new Map<number, Run["ports"]>()
    const passing = new Set<number>()
    for (const { from, to } of edges) {
      const [out, into] = channelsOf(seats.get(from)!, seats.get(to)!)
      if (out !== into) passing.add(out).add(into)
      for (const [id, channel] of [
        [from, out],
        [to, into],
      ] as const) {
        const own = ports.get(channel) ?? new Map<string, number>()
        if (!own.has(id)) own.set(id, freePort(seats.get(id)!, takenPorts[channel] ?? []))
        ports.set(channel, own)
      }
    }

    const all = [...ports.values()].flatMap((own) => [...own.values()])
    // Flows keep to the right, and leave the left to the ways in. The rest take the nearer side.
    const side = edges[0]!.label || Math.min(...all) > width - Math.max(...all) ? "right" : "left"
    const runs = new Map<number, Run>()
    for (const [channel, own] of ports) {
      takenPorts[channel] = [...(takenPorts[channel] ?? []), ...own.values()]
      const toSide = passing.has(channel) ? [side === "left" ? 0 : width] : []
      runs.set(channel, { ...stretchOver([...own.values(), ...toSide]), channel, ports: own })
    }
    return { edges, runs, trunk: passing.size > 0 ? { ...stretchOver([...passing]), side } : undefined }
  })

  const runs = bundles.flatMap((bundle) => [...bundle.runs.values()])
  const trunks = bundles.flatMap(({ trunk }) => trunk ?? [])
  for (const inChannel of Map.groupBy(runs, ({ channel }) => channel).values()) shareOut(inChannel, LANE)
  for (const atSide of Map.groupBy(trunks, ({ side }) => side).values()) shareOut(atSide, 0)
  return bundles
}
