// What a person at a terminal sees while a request runs: who is working, each tool call and each decision.
import { clip } from "@village/core/chat/tool-result"
import type { EventRecord } from "@village/core/events/event"
import { readableAnswers } from "@village/core/trace/timeline"
import type { ToolLine } from "@village/core/trace/tool-line"
import type { Workspace } from "@village/core/workspace/workspace"
import { diffLines } from "../terminal/diff.ts"
import { type Piece, styled } from "../terminal/output.ts"
import { type Line, spinner } from "../terminal/progress.ts"

interface Turn {
  readonly agent: string
  readonly from: string
  readonly hop: number
  readonly began: number
  lastTool?: string
}

export interface Activity {
  /** Follows an event, and gives the line that it leaves on the screen, if any. */
  readonly follow: (record: EventRecord) => Line | undefined
  /** The line that a tool call leaves, and under it an edit's diff. */
  readonly toolLines: (agent: string, told: ToolLine) => Array<Piece>
  /** A line for each turn that is under way. */
  readonly view: () => Array<Line>
}

const MOST_LINES = 10
const MOST_DIFF_LINES = 40
const MOST_DIFF_COLUMNS = 300
const DOINGS: Readonly<Record<string, string>> = {
  returned: "returns",
  accepted: "accepts the answer",
  retried: "sends the answer back",
}

export function activityOf({ servants, judges }: Workspace): Activity {
  // A servant takes one turn at a time.
  const turns = new Map<string, Turn>()
  const nameOf = (id: string) => (servants.get(id) ?? judges.get(id))?.name ?? id
  const namesOf = (ids: ReadonlyArray<string>) => ids.map(nameOf).join(", ")
  const remark = (colour: "magenta" | "yellow", who: string, ...rest: Array<Piece>): Line => [
    styled(colour, "◆ "),
    styled("bold", nameOf(who)),
    ...rest,
  ]

  function follow(record: EventRecord): Line | undefined {
    switch (record.event) {
      case "turn start":
        return void turns.set(record.agent, { ...record, began: performance.now() })
      case "turn":
        return void turns.delete(record.agent)
      case "tool":
        return void Object.assign(turns.get(record.agent) ?? {}, { lastTool: record.name })
      case "judge": {
        if (record.reason) return remark("yellow", record.judge, ` is undecided (${record.reason})`)
        const rule = record.rule === "otherwise" ? "otherwise" : `rule ${record.rule}`
        const result = record.to.length
          ? `→ ${[namesOf(record.to), ...(record.then ?? []).map(nameOf)].join(", then ")}`
          : DOINGS[record.outcome]
        return remark(
          "magenta",
          record.judge,
          ` ${result}  `,
          styled(
            "dim",
            [rule, readableAnswers(record.answers), record.decided_by && `by ${record.decided_by}`]
              .filter(Boolean)
              .join(" · "),
          ),
        )
      }
      case "handoff":
        return remark("magenta", record.agent, ` hands over to ${nameOf(record.to)}`)
      case "steering":
        return [styled("cyan", "◆ "), "Your message has arrived"]
      case "steering heard":
        return remark("magenta", record.agent, " reads it")
      case "steering passed on":
        return [styled("cyan", "◆ "), "The work was over before it was read, so it is the next message"]
      case "plan wave":
        return remark("magenta", record.agent, ` shares the work among ${namesOf(record.to)}`)
      case "ask refused":
        return remark("yellow", record.agent, ` cannot reach ${nameOf(record.to)} (${record.reason})`)
      case "fence refused":
        return remark("yellow", record.agent, ` was stopped at the fence (${record.name})`)
      case "model":
        if (record.outcome === "ok" || record.outcome === "cancelled") return undefined
        return remark("yellow", record.agent, `: a call of the model ${record.model} failed (${record.outcome})`)
      default:
        return undefined
    }
  }

  function toolLines(agent: string, { sentence, trouble, diff = [] }: ToolLine): Array<Piece> {
    const head = [
      styled("dim", `· ${nameOf(agent)}  `),
      sentence,
      ...(trouble ? [styled("yellow", `  ${trouble}`)] : []),
    ]
    const shown = diffLines(diff.slice(0, MOST_DIFF_LINES).map((line) => clip(line, MOST_DIFF_COLUMNS)))
    if (diff.length > shown.length)
      shown.push(styled("dim", `and ${diff.length - shown.length} more lines: see \`village diff\``))
    return [...head, ...shown.flatMap((line) => ["\n    ", line])]
  }

  function view(): Array<Line> {
    const all = [...turns.values()]
    const lines = all.slice(0, MOST_LINES).map(({ agent, hop, began, lastTool }): Line => {
      const asked = all.filter(({ from }) => from === agent).map((turn) => turn.agent)
      const doing = asked.length ? `waiting for ${namesOf(asked)}` : lastTool ? `working, after ${lastTool}` : "working"
      const seconds = Math.floor((performance.now() - began) / 1000)
      return ["  ".repeat(hop), spinner(), ` ${nameOf(agent)}`, styled("dim", `  ${doing} · ${seconds} s`)]
    })
    if (all.length > MOST_LINES) lines.push([styled("dim", `  and ${all.length - MOST_LINES} more`)])
    return lines.length ? lines : [[spinner()]]
  }

  return { follow, toolLines, view }
}
