// Where each node and edge of the map is drawn, for the SVG and the console alike.
import * as Struct from "effect/Struct"
import { displayWidth, printable } from "../problems/excerpt.ts"
import { type Bundle, bundlesOf, channelsOf, LANE, type Run, type Seat } from "./lanes.ts"
import { captionOf, type MapEdge, type MapNode, type VillageMap } from "./map.ts"
import { arrange, GAP, widthOf } from "./rows.ts"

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
  /** Which of eight colours a judge and its edges have. */
  readonly tint?: number
}

export interface PlacedEdge extends MapEdge {
  /** An SVG path that ends at the target's outline. */
  readonly path: string
  /** The centre of its label. Of the edges that share a line, only one has it. */
  readonly labelAt?: Point
  /** It has no lane, and may pass behind nodes: draw it faintly. */
  readonly minor: boolean
  /** That of the judge which it leaves. */
  readonly tint?: number
}

export interface PlacedMap {
  readonly width: number
  readonly height: number
  readonly nodes: ReadonlyArray<PlacedNode>
  readonly edges: ReadonlyArray<PlacedEdge>
}

type Sized = Omit<PlacedNode, "x" | "y">

/** Of one column of 13-pixel text, on the wide side. */
const COLUMN = 7.6
const LONGEST_LABEL = 28
/** How far a row may be spread out to take up spare room. */
const SPREAD = 1.4
const TINTS = 8
const MARGIN = 12
/** Between a row and the nearest lane: room for an arrowhead and a bend. */
const STUB = 15
const BEND = 6
/** What a lane needs above and below it, if it has a label. */
const LABEL_ROOM = 5

/** A node that many lines meet is made wide enough for them. */
function sized(node: MapNode, lines: number): Sized {
  const characters = [...printable(node.name).replaceAll(/[\s\p{Noncharacter_Code_Point}]+/gu, " ")]
  const label =
    characters.length > LONGEST_LABEL ? `${characters.slice(0, LONGEST_LABEL - 1).join("")}…` : characters.join("")
  const caption = captionOf(node)
  const text = Math.max(displayWidth(label), caption.length * 0.9) * COLUMN
  const [width, height] =
    node.kind !== "judge" ? [text + 24, caption ? 44 : 34] : caption ? [text * 1.5 + 32, 76] : [text * 1.3 + 28, 54]
  return { ...node, label, width: 2 * Math.ceil(Math.max(width, 56, (lines + 1) * LANE) / 2), height }
}

/** The edges that may share a line: one member's of one kind, or the answers that go on to one step. */
function groupsOf(nodes: ReadonlyArray<MapNode>, edges: ReadonlyArray<MapEdge>): Array<Array<MapEdge>> {
  const judges = new Set(nodes.flatMap(({ id, kind }) => (kind === "judge" ? id : [])))
  const lineOf = ({ from, to, label }: MapEdge): string =>
    label === "then" && !judges.has(from) ? `to ${to}` : `from ${from} ${label}`
  return [...Map.groupBy(edges, lineOf).values()]
}

/** The map is no wider than `width`, if its nodes and trunks allow. Without one, it is roughly square. */
export function placeMap({ nodes, edges }: VillageMap, width?: number): PlacedMap {
  const derived = edges.filter((edge) => edge.derived)
  const ends = groupsOf(nodes, derived).flatMap((group) => [...new Set(group.flatMap(({ from, to }) => [from, to]))])
  const lines = Map.groupBy(ends, (id) => id)
  let judges = 0
  const members = nodes.map((node) => ({
    ...sized(node, lines.get(node.id)?.length ?? 0),
    ...(node.kind === "judge" && { tint: judges++ % TINTS }),
  }))

  const allowed = width ?? Math.max(720, Math.round(Math.sqrt(widthOf(members) * 130)))
  // How much the trunks take is known only once the rows are. The rows never give up more than half to them.
  let room = allowed - 2 * MARGIN
  for (;;) {
    const placed = placeRows(members, edges, room)
    if (placed.width <= allowed || room <= allowed / 2) return placed
    room = Math.max(allowed / 2, room - Math.max(LANE, placed.width - allowed))
  }
}

function placeRows(members: ReadonlyArray<Sized>, edges: ReadonlyArray<MapEdge>, room: number): PlacedMap {
  const { rows, guides } = arrange(members, edges, room)
  const widest = Math.max(0, ...rows.map(widthOf))
  const inner = Math.round(Math.max(widest, Math.min(room, widest * SPREAD)))
  const seats = new Map(rows.flatMap((row, index) => seatsIn(row, index, inner)))
  const withLanes = edges.filter((edge) => edge.derived || guides.has(edge))
  const bundles = bundlesOf(groupsOf(members, withLanes), seats, inner)

  const sideWidth = (side: string): number =>
    MARGIN + LANE * Math.max(0, ...bundles.map(({ trunk }) => (trunk?.side === side ? trunk.lane + 1 : 0)))
  const left = sideWidth("left")
  const labelled = new Map(bundles.flatMap((bundle) => (bundle.edges[0]!.label ? [[bundle, longestRun(bundle)]] : [])))
  const { middles, levels, height } = stack(rows, bundles, new Set(labelled.values()))
  const nodes = new Map(
    members.map((node) => {
      const { row, x } = seats.get(node.id)!
      return [node.id, { ...node, x: left + x, y: middles[row]! }]
    }),
  )

  function pathOf({ from, to }: MapEdge, { runs, trunk }: Bundle): string {
    const [out, into] = channelsOf(seats.get(from)!, seats.get(to)!).map((channel) => runs.get(channel)!) as [Run, Run]
    const first = { x: left + out.ports.get(from)!, y: levels.get(out)! }
    const last = { x: left + into.ports.get(to)!, y: levels.get(into)! }
    const x = trunk && left + (trunk.side === "left" ? -LANE * (trunk.lane + 1) : inner + LANE * (trunk.lane + 1))
    const aside = out === into ? [] : [first, last].map(({ y }) => ({ x: x!, y }))
    return rounded([onOutline(nodes.get(from)!, first), first, ...aside, last, onOutline(nodes.get(to)!, last)])
  }

  const lines = new Map<MapEdge, Pick<PlacedEdge, "path" | "labelAt">>()
  for (const bundle of bundles) {
    const run = labelled.get(bundle)
    const labelAt = run && { x: left + Math.round((run.least + run.most) / 2), y: levels.get(run)! }
    for (const [index, edge] of bundle.edges.entries())
      lines.set(edge, { path: pathOf(edge, bundle), ...(index === 0 && labelAt && { labelAt }) })
  }
  return {
    width: left + inner + sideWidth("right"),
    height,
    nodes: [...nodes.values()],
    edges: edges.map((edge) => ({
      ...edge,
      minor: !lines.has(edge),
      ...Struct.pick(nodes.get(edge.from)!, ["tint"]),
      ...(lines.get(edge) ?? { path: curve(nodes.get(edge.from)!, nodes.get(edge.to)!) }),
    })),
  }
}

/** Spread evenly over `width`. */
function seatsIn(row: ReadonlyArray<Sized>, index: number, width: number): Array<[string, Seat]> {
  const gap = GAP + (width - widthOf(row)) / row.length
  let right = 0
  return row.map((node) => {
    right += node.width + gap
    return [node.id, { row: index, x: Math.round(right - (node.width + gap) / 2), width: node.width }]
  })
}

const longestRun = ({ runs }: Bundle): Run =>
  runs.values().reduce((a, b) => (b.most - b.least > a.most - a.least ? b : a))

/** From the top down: the `y` of each row's middle, and of each run in the channel below it. */
function stack(rows: ReadonlyArray<ReadonlyArray<Sized>>, bundles: ReadonlyArray<Bundle>, labelled: ReadonlySet<Run>) {
  const channels = Map.groupBy(
    bundles.flatMap(({ runs }) => [...runs.values()]),
    ({ channel }) => channel,
  )
  const levels = new Map<Run, number>()
  let y = MARGIN
  const middles = rows.map((row, index) => {
    const height = Math.max(...row.map((node) => node.height))
    const middle = y + height / 2
    const lanes = Map.groupBy(channels.get(index)?.toSorted((a, b) => a.lane - b.lane) ?? [], ({ lane }) => lane)
    y += height + (lanes.size > 0 ? STUB - LANE : 0)
    for (const runs of lanes.values()) {
      const spare = runs.some((run) => labelled.has(run)) ? LABEL_ROOM : 0
      for (const run of runs) levels.set(run, y + LANE + spare)
      y += LANE + 2 * spare
    }
    y += STUB
    return middle
  })
  return { middles, levels, height: y }
}

/** Where a line that goes straight up or down from `point` meets the node. */
function onOutline({ kind, x, y, width, height }: PlacedNode, point: Point): Point {
  const narrowing = kind === "judge" ? Math.abs(point.x - x) / (width / 2) : 0
  return { x: point.x, y: y + (Math.sign(point.y - y) * (1 - narrowing) * height) / 2 }
}

const at = ({ x, y }: Point): string => `${Math.round(x)} ${Math.round(y)}`

/** Through points that are joined by level and upright lines. */
function rounded(points: ReadonlyArray<Point>): string {
  const towards = (from: Point, to: Point): Point => {
    const step = (distance: number): number => Math.sign(distance) * Math.min(BEND, Math.abs(distance) / 2)
    return { x: from.x + step(to.x - from.x), y: from.y + step(to.y - from.y) }
  }
  const parts = points.map((point, index) => {
    const [last, next] = [points[index - 1], points[index + 1]]
    if (!last || !next) return `${last ? "L" : "M"}${at(point)}`
    return `L${at(towards(point, last))}Q${at(point)} ${at(towards(point, next))}`
  })
  return parts.join("")
}

/** The direct way, for a minor edge. Within a row it dips below the nodes. */
function curve(from: PlacedNode, to: PlacedNode): string {
  const y = from.y === to.y ? from.y + from.height / 2 + 2 * STUB : (from.y + to.y) / 2
  const [first, last] = [
    { x: from.x, y },
    { x: to.x, y },
  ]
  return `M${at(onOutline(from, first))}C${at(first)} ${at(last)} ${at(onOutline(to, last))}`
}
