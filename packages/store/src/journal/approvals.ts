// What people have allowed, and what was refused because nobody was there to ask.
import { hash } from "node:crypto"
import type { ApprovalRequest } from "@village/core/requests/approval"
import * as Effect from "effect/Effect"
import type { JournalError } from "./database.ts"
import type { Store } from "./journal.ts"
import { query, type Querying, type Table } from "./sql.ts"

export const approvalsTable: Table = {
  name: "approvals",
  // asked is the call as it was first made.
  create: `
    CREATE TABLE approvals (
      digest TEXT PRIMARY KEY, status TEXT NOT NULL, time BIGINT NOT NULL, request TEXT NOT NULL, asked TEXT NOT NULL
    );`,
  // An `always` is a person's decision about a servant, which only a person takes back.
  deletedWith: { request: "request = ? AND status <> 'always'" },
  prune: (store) => trimOrphanedApprovals(store),
}

/** `pending` was refused and awaits a person; `once` allows that very call one time; `always` allows all like it. */
export type ApprovalStatus = "pending" | "once" | "always"

export interface Approval extends ApprovalRequest {
  readonly id: string
  readonly status: ApprovalStatus
  /** When it was first asked, in milliseconds since 1970. */
  readonly time: number
}

/** How much of a digest people see and type. The whole of it is matched, since a model chooses what is hashed. */
const ID_LENGTH = 10

/** What `always` covers for a servant: one command line, one MCP tool with any arguments, or all its plans. */
const coverOf = ({ agent, kind, subject, request }: ApprovalRequest): ApprovalRequest => ({
  agent,
  kind,
  subject: kind === "plan" ? [] : subject,
  request,
})

function digestOf(asked: ApprovalRequest): string {
  const { agent, kind, subject } = coverOf(asked)
  return hash("sha256", JSON.stringify([agent, kind, subject]))
}

export const approvalId = (asked: ApprovalRequest): string => digestOf(asked).slice(0, ID_LENGTH)

const callOf = ({ agent, kind, subject, detail }: ApprovalRequest): string =>
  JSON.stringify({ agent, kind, subject, detail })

/** Whether a person has allowed this already. A `once` is used up, by one caller alone. */
export const takeApproval = Effect.fnUntraced(function* (
  store: Store,
  asked: ApprovalRequest,
): Effect.fn.Return<boolean, JournalError> {
  const digest = digestOf(asked)
  const [known] = yield* query<{ status: ApprovalStatus }>(store, "SELECT status FROM approvals WHERE digest = ?", [
    digest,
  ])
  if (known?.status !== "once") return known?.status === "always"
  const sql = "DELETE FROM approvals WHERE digest = ? AND status = 'once' AND asked = ? RETURNING digest"
  return (yield* query(store, sql, [digest, callOf(asked)])).length > 0
})

/** A repeat adds no record, and a refusal never changes what a person has seen or settled. */
export const recordApproval = (
  store: Store,
  asked: ApprovalRequest,
  status: "pending" | "always",
): Effect.Effect<void, JournalError> =>
  Effect.clockWith((clock) =>
    query(
      store,
      `INSERT INTO approvals VALUES (?, ?, ?, ?, ?) ON CONFLICT (digest)
       DO UPDATE SET status = excluded.status WHERE excluded.status = 'always'`,
      [digestOf(asked), status, clock.currentTimeMillisUnsafe(), asked.request, callOf(asked)],
    ),
  )

interface Row {
  readonly digest: string
  readonly status: ApprovalStatus
  readonly time: number
  readonly request: string
  readonly asked: string
}

/** Oldest first. */
export const listApprovals = (store: Store): Effect.Effect<ReadonlyArray<Approval>, JournalError> =>
  Effect.map(query<Row>(store, "SELECT * FROM approvals ORDER BY time, digest"), (rows) =>
    rows.map(({ digest, status, time, request, asked }) => ({
      id: digest.slice(0, ID_LENGTH),
      status,
      ...(JSON.parse(asked) as Omit<ApprovalRequest, "request">),
      request,
      time: Number(time),
    })),
  )

/** `no` forgets the record, and with it whatever had been allowed. */
export const settleApproval = (
  store: Store,
  approval: Approval,
  answer: "once" | "always" | "no",
): Effect.Effect<void, JournalError> =>
  answer === "no"
    ? query(store, "DELETE FROM approvals WHERE digest = ?", [digestOf(approval)])
    : query(store, "UPDATE approvals SET status = ? WHERE digest = ?", [answer, digestOf(approval)])

/** An `always` outlives the request that first asked, but keeps no more of that request's call than what it covers. */
const trimOrphanedApprovals = Effect.fnUntraced(function* (store: Querying): Effect.fn.Return<void, JournalError> {
  const orphans = yield* query<Row>(
    store,
    `SELECT * FROM approvals
     WHERE status = 'always' AND NOT EXISTS (SELECT 1 FROM requests WHERE id = approvals.request)`,
  )
  for (const { digest, asked } of orphans) {
    const trimmed = callOf(coverOf(JSON.parse(asked) as ApprovalRequest))
    if (trimmed !== asked) yield* query(store, "UPDATE approvals SET asked = ? WHERE digest = ?", [trimmed, digest])
  }
})
