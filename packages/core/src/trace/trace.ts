// One request as a tree, made from its events alone.
import { type Cost, Dollars } from "../budget/dollars.ts"
import type { EventName, EventRecord } from "../events/event.ts"

export interface TraceNode extends Cost {
  /** The event that says most about it: for a turn or a request that has ended, the one that ends it. */
  readonly record: EventRecord
  readonly start: number
  /** Unset while it runs. */
  readonly end: number | undefined
  /** A tool call that has no result: it is still under way, or was stopped. */
  readonly isUnfinished?: boolean
  /** Of its own model calls. The root's are the whole request's, and tokens never include the decision model's. */
  readonly inputTokens: number
  readonly outputTokens: number
  readonly children: ReadonlyArray<TraceNode>
}

type MutableNode = { -readonly [Key in keyof Omit<TraceNode, "children">]: TraceNode[Key] } & {
  children: Array<MutableNode>
}

/** What can hold other nodes. Of those that share a step, the higher level lies inside the lower. */
const LEVELS: Partial<Record<EventName, number>> = {
  "request start": 0,
  "request end": 0,
  tool: 1,
  "judge start": 2,
  "judge fanout": 2,
  judge: 2,
  "plan wave": 2,
  "plan bundle": 2,
  "turn start": 3,
  turn: 3,
  waiting: 3,
  settled: 3,
}
const OPENING: ReadonlySet<EventName> = new Set([
  "request start",
  "judge start",
  "judge fanout",
  "plan wave",
  "turn start",
  "waiting",
])
/** The end of the turn, the attempt or the wait says the same. */
const REDUNDANT: ReadonlySet<EventName> = new Set(["reply", "handoff", "model reserved", "turn resumed"])

const parentStep = (step: string): string => step.slice(0, Math.max(0, step.lastIndexOf(".")))

/** A call is logged with its result, so those that have none are given apart, as `unfinished`. */
export function traceOf(
  events: ReadonlyArray<EventRecord>,
  unfinished: ReadonlyArray<EventRecord> = [],
): TraceNode | undefined {
  const nodes: Array<MutableNode> = []
  const holders = new Map<string, Array<MutableNode | undefined>>()
  /** When each round's reply came, which is when its tool calls began. */
  const repliedAt = new Map<string, number>()

  for (const record of [...events, ...unfinished]) {
    const { event, time, step = "0" } = record
    if (REDUNDANT.has(event)) continue
    if (event === "model") repliedAt.set(step, time)
    const end = OPENING.has(event) ? undefined : time
    const level = LEVELS[event]
    const held = holders.get(step) ?? []
    const opened = level === undefined ? undefined : held[level]
    if (opened) {
      Object.assign(opened, { record, end })
      continue
    }
    const start =
      event === "tool"
        ? (repliedAt.get(parentStep(step)) ?? time)
        : time - ("elapsed_ms" in record ? record.elapsed_ms : 0)
    const node: MutableNode = { record, start, end, inputTokens: 0, outputTokens: 0, children: [] }
    if (unfinished.includes(record)) Object.assign(node, { end: undefined, isUnfinished: true })
    nodes.push(node)
    if (level !== undefined) holders.set(step, Object.assign(held, { [level]: node }))
  }

  function parentOf({ record: { event, step = "0" } }: MutableNode): MutableNode | undefined {
    let parent = holders.get(step)?.slice(0, LEVELS[event]).findLast(Boolean)
    for (let above = parentStep(step); !parent && above !== ""; above = parentStep(above))
      parent = holders.get(above)?.findLast(Boolean)
    return parent
  }

  const sums = new Map<MutableNode, Dollars>()
  const root = holders.get("0")?.[0]
  for (const node of nodes) {
    // A review or a required gate follows the first turn, and lies directly in the request.
    const parent = node === root ? undefined : (parentOf(node) ?? root)
    parent?.children.push(node)
    if (node.record.event !== "model" && node.record.event !== "decision") continue
    for (const payer of new Set([node, parent, root])) if (payer) charge(payer, node.record, sums)
  }
  if (root) settle(root, root.end)
  return root
}

function charge(node: MutableNode, record: EventRecord<"model" | "decision">, sums: Map<MutableNode, Dollars>): void {
  const dollars = sums.get(node) ?? new Dollars()
  sums.set(node, dollars)
  dollars.add(record)
  Object.assign(node, dollars.total)
  if (record.event !== "model") return
  node.inputTokens += record.prompt
  node.outputTokens += record.output
}

/** A judge is logged at one moment, but lasts from its decision to its last target's reply. */
function settle(node: MutableNode, requestEnd: number | undefined): void {
  // A request whose process died is ended from outside, with no end event for the turns that were open.
  node.end ??= requestEnd
  for (const child of node.children) settle(child, child.isUnfinished ? node.end : requestEnd)
  node.children.sort((a, b) => a.start - b.start)
  if (LEVELS[node.record.event] !== 2) return
  for (const { start, end } of node.children) {
    node.start = Math.min(node.start, start)
    node.end = end === undefined || node.end === undefined ? undefined : Math.max(node.end, end)
  }
}
