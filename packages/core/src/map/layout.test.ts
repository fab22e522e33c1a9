import * as fc from "fast-check"
import { expect, test } from "vitest"
import { type PlacedEdge, placeMap } from "./layout.ts"

/** Every fifth member is a judge. */
const isJudge = (n: number) => n % 5 === 4

const village = (size: number, pairs: Array<[number, number]>) => ({
  nodes: Array.from({ length: size }, (_, n) => ({
    id: `s${n}`,
    name: `Servant ${n}`,
    kind: isJudge(n) ? ("judge" as const) : ("servant" as const),
    reception: n === 0,
  })),
  edges: Array.from(new Set(pairs.filter(([from, to]) => from !== to).map(String)), (pair) => {
    const [from, to] = pair.split(",")
    return { from: `s${from}`, to: `s${to}`, derived: isJudge(Number(from)) }
  }),
})

const many = (size: number, edgesOf: (n: number) => Array<[number, number]>) =>
  village(size, Array.from({ length: size }, (_, n) => edgesOf(n)).flat())

test.each([
  ["one asks all", many(50, (n) => [[0, n]])],
  [
    "all ask back",
    many(50, (n) => [
      [0, n],
      [n, 0],
    ]),
  ],
  ["they work in teams", many(50, (n) => [[Math.floor(n / 7), n]])],
  ["each asks the next", many(50, (n) => [[n, (n + 1) % 50]])],
  ["nobody is connected", many(50, () => [])],
])("fifty members fit about one screen when %s", (_, map) => {
  const { width, height } = placeMap(map)
  expect(Math.max(width, height)).toBeLessThan(1400)
})

test.each([35, 500])("%i members in teams fill the width that there is, on a phone or a desk", (size) => {
  const map = many(size, (n) => [[5 * Math.floor(n / 35) + 4, n]])
  for (const width of [360, 680, 1200])
    expect(placeMap(map, width).width / width).toSatisfy((share: number) => share > 0.9 && share <= 1)
})

const villages = fc
  .integer({ min: 1, max: 40 })
  .chain((size) =>
    fc
      .array(fc.tuple(fc.nat(size - 1), fc.nat(size - 1)), { maxLength: 80, size: "max" })
      .map((pairs) => placeMap(village(size, pairs))),
  )

function pointsOf({ path }: PlacedEdge) {
  return Array.from(path.matchAll(/(-?\d+) (-?\d+)/g), ([, x, y]) => ({ x: Number(x), y: Number(y) }))
}

/** Each level or upright piece of an edge, as a box with no thickness. */
const piecesOf = (edge: PlacedEdge) =>
  pointsOf(edge).flatMap(({ x, y }, index, points) => {
    const next = points[index + 1] ?? { x, y }
    const [left, right] = [Math.min(x, next.x), Math.max(x, next.x)]
    return { from: edge.from, to: edge.to, left, right, top: Math.min(y, next.y), bottom: Math.max(y, next.y) }
  })

test("nodes lie inside the map and apart, and each edge runs from its sender's outline to its target's", async () => {
  const holds = fc.property(villages, ({ width, height, nodes, edges }) => {
    for (const a of nodes) {
      expect(Math.min(a.x, width - a.x)).toBeGreaterThan(a.width / 2)
      expect(Math.min(a.y, height - a.y)).toBeGreaterThan(a.height / 2)
      const overlapping = nodes.filter(
        (b) => Math.abs(a.x - b.x) < (a.width + b.width) / 2 && Math.abs(a.y - b.y) < (a.height + b.height) / 2,
      )
      expect(overlapping).toEqual([a])
    }
    for (const edge of edges)
      for (const [id, end] of [
        [edge.from, 0],
        [edge.to, -1],
      ] as const) {
        const node = nodes.find((placed) => placed.id === id)!
        const { x, y } = pointsOf(edge).at(end)!
        const [across, down] = [Math.abs(x - node.x) / (node.width / 2), Math.abs(y - node.y) / (node.height / 2)]
        expect(node.kind === "judge" ? across + down : Math.max(across, down)).toBeCloseTo(1, 1)
      }
  })
  await fc.assert(holds, { seed: 8, numRuns: 40 })
})

test("a judge's edge never shares a lane with another member's, nor passes behind a node", async () => {
  const holds = fc.property(villages, ({ nodes, edges }) => {
    expect(edges.filter(({ derived, minor }) => derived && minor)).toEqual([])
    const pieces = edges.filter(({ minor }) => !minor).flatMap(piecesOf)
    const faults = pieces.filter(
      (a) =>
        pieces.some((b) => {
          const across = Math.min(a.right, b.right) - Math.max(a.left, b.left)
          const down = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top)
          return a.from !== b.from && Math.min(across, down) > -3 && Math.max(across, down) > 0
        }) ||
        nodes.some(
          ({ id, x, y, width, height }) =>
            ![a.from, a.to].includes(id) &&
            a.right > x - width / 2 &&
            a.left < x + width / 2 &&
            a.bottom > y - height / 2 &&
            a.top < y + height / 2,
        ),
    )
    expect(faults).toEqual([])
  })
  await fc.assert(holds, { seed: 8, numRuns: 40 })
})
