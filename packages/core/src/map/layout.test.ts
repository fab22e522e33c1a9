import * as fc from "fast-check"
import { expect, test } from "vitest"
import { placeMap } from "./layout.ts"

const village = (size: number, pairs: Array<[number, number]>) => ({
  nodes: Array.from({ length: size }, (_, n) => ({
    id: `s${n}`,
    name: `Servant ${n}`,
    kind: n % 17 === 5 ? ("judge" as const) : ("servant" as const),
    reception: n === 0,
  })),
  edges: Array.from(new Set(pairs.filter(([from, to]) => from !== to).map(String)), (pair) => {
    const [from, to] = pair.split(",")
    return { from: `s${from}`, to: `s${to}`, derived: false }
  }),
})

const fifty = (edgesOf: (n: number) => Array<[number, number]>) =>
  village(50, Array.from({ length: 50 }, (_, n) => edgesOf(n)).flat())

test.each([
  ["one servant asks all", fifty((n) => [[0, n]])],
  [
    "all ask back",
    fifty((n) => [
      [0, n],
      [n, 0],
    ]),
  ],
  ["they work in teams", fifty((n) => [[Math.floor(n / 7), n]])],
  ["each asks the next", fifty((n) => [[n, (n + 1) % 50]])],
  ["nobody is connected", fifty(() => [])],
  ["everybody is", fifty((n) => Array.from({ length: 50 }, (_, to) => [n, to]))],
])("fifty servants fit about one screen when %s", (_, map) => {
  const { width, height } = placeMap(map)
  expect(Math.max(width, height)).toBeLessThan(1400)
})

test("nodes lie inside the map and apart, and each edge runs from its sender's side to its target's", async () => {
  const villages = fc
    .integer({ min: 1, max: 40 })
    .chain((size) =>
      fc
        .array(fc.tuple(fc.nat(size - 1), fc.nat(size - 1)), { maxLength: 60, size: "max" })
        .map((pairs) => village(size, pairs)),
    )
  const holds = fc.property(villages, (map) => {
    const { width, height, nodes, edges } = placeMap(map)
    for (const a of nodes) {
      expect(Math.min(a.x, width - a.x)).toBeGreaterThan(a.width / 2)
      expect(Math.min(a.y, height - a.y)).toBeGreaterThan(a.height / 2)
      const overlapping = nodes.filter(
        (b) => Math.abs(a.x - b.x) < (a.width + b.width) / 2 && Math.abs(a.y - b.y) < (a.height + b.height) / 2,
      )
      expect(overlapping).toEqual([a])
    }
    for (const { from, to, path } of edges) {
      const numbers = path.match(/-?\d+/g)!.map(Number)
      for (const [id, [x, y]] of [
        [from, numbers],
        [to, numbers.slice(-2)],
      ] as const) {
        const node = nodes.find((placed) => placed.id === id)!
        expect(Math.hypot(Math.abs(x! - node.x) - node.width / 2, y! - node.y)).toBeLessThan(1)
      }
    }
  })
  await fc.assert(holds, { seed: 8, numRuns: 40 })
})
