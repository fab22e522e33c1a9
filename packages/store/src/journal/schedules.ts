// Where each schedule stands, in the journal. Every change is conditional, so that of several daemons one wins.
import type { RunOutcome } from "@village/core/events/event"
import * as Effect from "effect/Effect"
import type { JournalError } from "./database.ts"
import type { Journal } from "./journal.ts"
import type { Schedule } from "@village/server/schedules/file"

export interface ScheduleState {
  readonly id: string
  /** The rule by which `due` was worked out. */
  readonly rule: string
  readonly due: number
  /** When its latest run was claimed. */
  readonly fired: number | null
  /** The process that is seeing to that run, until it is over. */
  readonly owner: string | null
  readonly outcome: RunOutcome | null
}

type Changed = Effect.Effect<boolean, JournalError>

const change = (journal: Journal, sql: string, ...params: Array<string | number>): Changed =>
  Effect.map(journal.query(`${sql} RETURNING id`, params), (rows) => rows.length > 0)

/** Time that a schedule spent turned off, or under another rule, holds no missed run. */
export const ruleOf = ({ enabled, timing }: Schedule): string => (enabled ? timing.rule : "off")

/** In the past if it is overdue. For one that no daemon has seen yet, as if one started now. */
export const nextRun = (schedule: Schedule, state: ScheduleState | undefined, now: number): number =>
  state?.rule === ruleOf(schedule) ? state.due : schedule.timing.next(now)

export const readStates = (journal: Journal): Effect.Effect<ReadonlyMap<string, ScheduleState>, JournalError> =>
  Effect.map(
    journal.query<ScheduleState>("SELECT * FROM schedules"),
    (rows) => new Map(rows.map((row) => [row.id, row])),
  )

/** Starts the clock of a schedule that is new, or whose rule has changed. */
export const startClock = (journal: Journal, schedule: Schedule, now: number): Changed =>
  change(
    journal,
    `INSERT INTO schedules (id, rule, due) VALUES (?, ?, ?) ON CONFLICT (id)
     DO UPDATE SET rule = excluded.rule, due = excluded.due WHERE schedules.rule <> excluded.rule`,
    schedule.id,
    ruleOf(schedule),
    schedule.timing.next(now),
  )

/** Takes the run that is due. The next lies after `now`, so however many were missed, they come to this one. */
export const claim = (journal: Journal, { id, timing }: Schedule, due: number, now: number): Changed =>
  change(
    journal,
    "UPDATE schedules SET due = ?, fired = ?, owner = ?, outcome = NULL WHERE id = ? AND due = ? AND owner IS NULL",
    timing.next(now, due),
    now,
    journal.owner,
    id,
    due,
  )

/** Takes a run that its owner left unfinished. */
export const adopt = (journal: Journal, id: string, from: string): Changed =>
  change(journal, "UPDATE schedules SET owner = ? WHERE id = ? AND owner = ?", journal.owner, id, from)

/** Whether this is the first outcome of a run that is still ours. */
export const conclude = (journal: Journal, id: string, outcome: RunOutcome): Changed =>
  change(
    journal,
    "UPDATE schedules SET outcome = ? WHERE id = ? AND owner = ? AND outcome IS NULL",
    outcome,
    id,
    journal.owner,
  )

export const release = (journal: Journal, id: string): Changed =>
  change(journal, "UPDATE schedules SET owner = NULL WHERE id = ? AND owner = ?", id, journal.owner)

export const forget = (journal: Journal, id: string): Changed =>
  change(journal, "DELETE FROM schedules WHERE id = ?", id)
