// A trace as the rows that a person reads, in the terminal or the console.
import { laterKindOf } from "../delivery/later-steps.ts"
import type { ApprovalAnswer, EventRecord } from "../events/event.ts"
import { logFields } from "../events/log-line.ts"
import { countedAs } from "../requests/result.ts"
import type { ToolLine } from "./tool-line.ts"
import type { TraceNode } from "./trace.ts"

export interface TimelineRow extends Omit<TraceNode, "children" | "record" | "end" | "isUnfinished"> {
  readonly kind: "request" | "turn" | "judge" | "wave" | "wait" | "tool" | "note"
  readonly step: string
  readonly depth: number
  /** A member's or tool's id, or an event's name. */
  readonly name: string
  /** What came of it, in ids, keys and numbers. */
  readonly detail: string
  readonly failed: boolean
  /** Null while it runs. */
  readonly end: number | null
  /** With the journal's text: what it was sent, and what it gave back. */
  readonly message?: string | undefined
  readonly reply?: string | undefined
  /** With the journal's text, for a tool call: what it was about, and what came of it. */
  readonly call?: ToolLine | undefined
}

type Description = Pick<TimelineRow, "kind" | "name" | "detail" | "failed">

/** `kind:research/0.82/0.31,risky:0.12` as `kind=research(0.82) risky=0.12`. */
export const readableAnswers = (answers: string): string =>
  answers
    .split(",")
    .map((answer) => answer.replace(":", "=").replace(/\/([\d.]+).*/, "($1)"))
    .join(" ")

/** What a rule that delivers to nobody says to do. */
const ACTIONS: Readonly<Record<string, string>> = { returned: "return", accepted: "accept", retried: "retry" }

const APPROVALS: Readonly<Record<ApprovalAnswer, string>> = {
  once: "a person allowed it once",
  always: "a person allowed it from now on",
  earlier: "it had been allowed earlier",
  no: "a person refused it",
  pending: "it was refused, since nobody could be asked",
}

const GOOD_STOPS: ReadonlyArray<string> = ["reply", "transfer", "max_iterations", "length"]

export function describe(record: EventRecord): Description {
  const row = (kind: Description["kind"], name: string, detail: string, failed = false): Description => ({
    kind,
    name,
    detail,
    failed,
  })
  switch (record.event) {
    case "request start":
      return row("request", "request", "running")
    case "request end":
      return row("request", "request", countedAs(record), record.status !== "answered")
    case "turn start":
      return row("turn", record.agent, "working")
    case "turn":
      return row("turn", record.agent, record.stop === "reply" ? "" : record.stop, !GOOD_STOPS.includes(record.stop))
    case "judge start":
      return row("judge", record.judge, "deciding")
    case "judge fanout":
      return row("judge", record.judge, `→ ${record.to.join(", ")}`)
    case "judge": {
      const onward = record.to.length > 0 ? ` → ${record.to.join(", ")}` : ""
      if (record.reason) return row("judge", record.judge, `undecided (${record.reason})${onward}`, true)
      const by = record.decided_by === undefined ? "" : ` by ${record.decided_by}`
      const rule = record.rule === "otherwise" ? "otherwise" : `rule ${record.rule}`
      const taken =
        record.to.length > 0 ? [record.to.join(", "), ...(record.then ?? [])].join(", then ") : ACTIONS[record.outcome]
      const answers = readableAnswers(record.answers) + (record.stated ? " (stated)" : "")
      return row("judge", record.judge, `${rule} → ${taken}  ${answers}${by}`.trimEnd())
    }
    case "waiting":
      return row("wait", record.to, `waiting (${record.kind} ${record.id})`)
    case "settled": {
      const onward = record.next === undefined ? "" : ` → ${record.next}`
      return row("wait", record.to, `${record.how}${onward}`, record.how === "timeout")
    }
    case "plan wave":
    case "plan bundle":
      return row("wave", `wave ${record.wave}`, `${record.tasks} tasks`)
    case "tool":
      return row("tool", record.name, record.ok ? "" : "failed", !record.ok)
    case "approval waiting":
      return row("note", "approval", `it waits for a person (${record.id})`)
    case "approval": {
      const { answer, id } = record
      const detail = answer === "pending" ? `${APPROVALS.pending} (${id})` : APPROVALS[answer]
      return row("note", "approval", detail, answer === "no" || answer === "pending")
    }
    case "ask refused":
      return row("note", record.to, `refused (${record.reason}): ${record.chain.join(" → ")}`, true)
    case "steering":
      return row("note", "new message", `from the user, ${record.chars} characters`)
    case "steering heard":
      return row("note", "new message", `heard in round ${record.round}`)
    case "steering passed on":
      return row("note", "new message", `unheard, so it is the request ${record.next}`)
    case "fence refused":
      return row("note", "fence", "refused", true)
    case "model":
      return row("note", `model ${record.model}`, record.outcome, record.outcome !== "ok")
    case "decision":
      return row("note", "decision", record.ok ? "ok" : "failed", !record.ok)
    default:
      return row("note", record.event, logFields(record).trim())
  }
}

const DELIVERIES: ReadonlyArray<string> = [
  "turn start",
  "turn",
  "judge",
  "judge start",
  "judge fanout",
  "plan wave",
  "plan bundle",
  "ask refused",
  "waiting",
  "settled",
]

/** Calls that went well are counted in their turn or judge, and a tool that only delivers gives way to its delivery. */
function isImplied({ record, children }: TraceNode): boolean {
  if (record.event === "model") return record.outcome === "ok" || record.outcome === "cancelled"
  if (record.event === "tool") return children.some((child) => DELIVERIES.includes(child.record.event))
  return record.event === "decision"
}

const has = ({ children }: TraceNode, event: EventRecord["event"]): boolean =>
  children.some(({ record }) => record.event === event)

/** Those that say "under way" until another event takes their place. */
const UNDER_WAY: ReadonlyArray<string> = ["turn start", "judge start", "waiting"]

/** What to say of a node whose own end was never logged. */
function unended(node: TraceNode): Partial<Description> {
  const isOver = node.end !== undefined
  if (!isOver && node.record.event === "judge start" && has(node, "waiting")) return { detail: "waiting for a label" }
  if (!node.isUnfinished)
    return isOver && UNDER_WAY.includes(node.record.event) ? { detail: "cut off", failed: true } : {}
  if (has(node, "approval waiting") && !has(node, "approval"))
    return { detail: isOver ? "not run" : "waiting", failed: false }
  return { detail: isOver ? "stopped" : "running", failed: isOver }
}

/** Depth first, so each row lies inside the nearest one above it that is less deep. */
export function timelineOf(node: TraceNode, depth = 0): Array<TimelineRow> {
  const { children, record, end = null, isUnfinished, ...figures } = node
  // The wait for an approval is over once it has been answered, or its call has ended.
  const isWaiting = isUnfinished && end === null && !has(node, "approval")
  const shown = children.filter((child) => isWaiting || child.record.event !== "approval waiting")
  if (isImplied(node)) return shown.flatMap((child) => timelineOf(child, depth))
  const { step = "0" } = record
  const said = { ...describe(record), ...unended(node) }
  const inFlow = said.kind === "note" ? undefined : laterKindOf(step)
  const detail = [inFlow && `(${inFlow})`, said.detail].filter(Boolean).join(" ")
  const row = { ...said, detail, step, depth, ...figures, end }
  return [row, ...shown.flatMap((child) => timelineOf(child, depth + 1))]
}
