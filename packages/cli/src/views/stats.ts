import type { Figures } from "@village/core/stats/stats"
import type { JudgeWeek } from "@village/core/stats/judge-week"
import { readStats } from "@village/server/views/stats"
import { openJournal } from "@village/village/open/journal"
import * as Effect from "effect/Effect"
import type { Handler } from "../program/lazy.ts"
import { dollars, duration, percent } from "../terminal/amounts.ts"
import { note, print, printJson } from "../terminal/output.ts"
import { type Cell, printTable } from "../terminal/table.ts"

type Row = Figures & { readonly id: string }

function table(headings: Array<string>, rows: Array<Array<Cell>>): void {
  if (rows.length === 0) return
  print()
  printTable(headings, rows)
}

const times = (counts: Readonly<Record<string, number>>, nameOf = (key: string): string => key): string =>
  Object.entries(counts)
    .map(([key, count]) => `${nameOf(key)} ×${count}`)
    .join(", ")

function section(subject: string, calls: string, rows: ReadonlyArray<Row>): void {
  const cells = (row: Row): Array<Cell> => {
    const counts = [row.requests, row.calls, row.inputTokens, row.cachedTokens, row.outputTokens]
    return [row.id, ...counts, dollars(row) || "-", duration(row.p50Ms), duration(row.p95Ms)]
  }
  table([subject, "REQUESTS", calls, "INPUT", "CACHED", "OUTPUT", "COST", "P50", "P95"], rows.map(cells))
}

function precisionOf({ audited }: JudgeWeek): string {
  if (!audited) return "-"
  const [low, high] = audited.interval
  return `${percent(audited.precision)} (${percent(low)} to ${percent(high)}; ${audited.agreed} of ${audited.audits})`
}

function showWeeks(weeks: ReadonlyArray<JudgeWeek>): void {
  table(
    ["JUDGE", "WEEK OF", "CALLS", "ALONE", "MODEL", "PERSON", "FACTS", "AUDITED PRECISION"],
    weeks.map((row) => {
      const shares = [row.alone, row.byModel, row.byPerson, row.onFacts]
      return [row.judge, row.week, row.calls, ...shares.map(percent), precisionOf(row)]
    }),
  )
  table(
    ["JUDGE", "WEEK OF", "MOST OFTEN CORRECTED", "TIMES"],
    weeks.flatMap(({ judge, week, corrected }) =>
      corrected.map(({ from, to, count }) => [judge, week, `${from} → ${to}`, count]),
    ),
  )
}

export const stats: Handler<{ readonly since: number | undefined; readonly json: boolean }> = Effect.fnUntraced(
  function* ({ workspace, since, json }) {
    const counted = yield* readStats(yield* openJournal(workspace), since)
    if (json) return printJson(counted)
    const { total, statuses, judges, decisionModel, people = [], weeks = [] } = counted
    if (total.requests === 0) return note("There are no requests to count.")

    print(
      `Requests: ${
        Object.entries(statuses)
          .map(([status, count]) => `${count} ${status}`)
          .join(", ") || "none has ended"
      }`,
    )
    section("DAY", "ENDED", [...counted.days, { id: "all", ...total }])
    section("CALLER", "ENDED", counted.callers ?? [])
    section("SERVANT", "TURNS", counted.servants)
    section("MODEL", "ATTEMPTS", counted.models)
    const asking = judges.filter(({ calls }) => calls > 0).map((row) => ({ ...row, requests: row.modelRequests }))
    if (decisionModel.calls > 0) section("DECISION MODEL", "CALLS", [...asking, { id: "all", ...decisionModel }])
    table(
      ["JUDGE", "UNDECIDED", "RULES THAT FIRED"],
      judges.map(({ id, undecidedRate, rules }) => [
        id,
        percent(undecidedRate),
        times(rules, (rule) => (rule === "otherwise" ? rule : `rule ${rule}`)),
      ]),
    )
    showWeeks(weeks)
    table(
      ["PERSON", "REQUESTS", "WAITS", "P50", "P95", "HOW THEY ENDED"],
      people.map(({ id, requests, calls, p50Ms, p95Ms, settled }) => [
        id,
        requests,
        calls,
        duration(p50Ms),
        duration(p95Ms),
        times(settled),
      ]),
    )
  },
)
