import { expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as TestClock from "effect/testing/TestClock"
import { stage } from "../../../../tests/support/stage.ts"
import { listApprovals, recordApproval, takeApproval } from "./approvals.ts"
import { deleteConversation, forkConversation, listConversations, readConversation } from "./conversations.ts"
import { LIFETIMES } from "./deletion.ts"
import { migrations } from "./migrations.ts"
import { readWorkspace } from "./requests.ts"

const MEMORY = "agents/ix/Memory.md"

/** The tables that hold the text. */
const holders = (journal, text) =>
  Effect.filter(Object.keys(LIFETIMES), (table) =>
    Effect.map(journal.query(`SELECT * FROM ${table}`), (rows) => JSON.stringify(rows).includes(text)),
  )

it("every table says what it is deleted with", () => {
  const tables = migrations.flatMap((sql) => [...sql.matchAll(/CREATE TABLE (\w+)/g)].map(([, name]) => name))
  expect(Object.keys(LIFETIMES).toSorted()).toEqual(tables.toSorted())
})

const ways = {
  "conversation rm": (v, journal) => deleteConversation(journal, v.dir, "room"),
  retention: (v) => Effect.andThen(TestClock.adjust("5 days"), v.open()),
}

it.effect.each(Object.keys(ways))("%s leaves no row with the text, and takes back no `always`", (way) =>
  Effect.gen(function* () {
    const v = stage({ servants: { ix: {} }, world: { retentionDays: 7 } })
    v.write(MEMORY, "- MARK")
    v.write("agents/ix/Construct.md", "Be brief")
    const { run, journal } = yield* v.open()
    const { request } = yield* run({ message: "MARK", conversation: "room" })
    yield* journal.query("INSERT INTO blackboard VALUES ('room', 'note', 'ix', 'MARK')")
    const calls = [
      { request, agent: "ix", kind: "mcp", subject: ["mail_send"], detail: "MARK" },
      { request, agent: "ix", kind: "plan", subject: ["MARK"] },
    ]
    for (const call of calls) yield* recordApproval(journal, call, "always")
    yield* recordApproval(journal, { request, agent: "ix", kind: "command", subject: ["echo", "MARK"] }, "pending")
    const allowed = (yield* listApprovals(journal)).filter(({ status }) => status === "always").map(({ id }) => id)
    yield* TestClock.adjust("5 days")
    const other = yield* run({ message: "saw the same memory" })
    v.write(MEMORY, "")

    yield* ways[way](v, journal)
    expect(yield* holders(journal, "MARK")).toEqual([])
    expect(yield* holders(journal, other.request)).toEqual(["requests", "entries", "exchanges"])
    expect(yield* holders(journal, "Be brief")).toEqual(["workspaces"])
    for (const call of calls) expect(yield* takeApproval(journal, call)).toBe(true)
    expect((yield* listApprovals(journal)).map(({ id }) => id)).toEqual(allowed)
  }),
)

it.effect.each(["unchanged", "changed"])("a process whose workspace is %s on the disk still stores it whole", (disk) =>
  Effect.gen(function* () {
    const v = stage({ servants: { ix: {} } })
    v.write(MEMORY, "- tea")
    const { run, journal } = yield* v.open()
    for (const conversation of ["room", "hall"]) yield* run({ message: "go", conversation })
    if (disk === "changed") v.write(MEMORY, "")
    yield* deleteConversation(journal, v.dir, "room")
    if (disk === "changed") yield* TestClock.adjust("2 seconds")

    const { request } = yield* run({ message: "go" })
    const [{ workspace }] = yield* journal.query("SELECT workspace FROM requests WHERE id = ?", [request])
    expect((yield* readWorkspace(journal, workspace))[MEMORY]).toBe("- tea")
  }),
)

it.effect("a fork's history is deleted at the age of the requests that it was copied from", () =>
  Effect.gen(function* () {
    const v = stage({ servants: { ix: {} }, world: { retentionDays: 7 } })
    const { run, journal } = yield* v.open()
    yield* run({ message: "MARK", conversation: "room" })
    yield* journal.query("INSERT INTO blackboard VALUES ('room', 'note', 'ix', 'a note')")
    yield* TestClock.adjust("5 days")
    for (const name of ["unused", "used"]) yield* forkConversation(journal, "room", name)
    yield* deleteConversation(journal, v.dir, "room")
    yield* run({ message: "recent", conversation: "used" })
    yield* forkConversation(journal, "used", "young")
    yield* TestClock.adjust("5 days")

    yield* v.open()
    expect(yield* holders(journal, "MARK")).toEqual([])
    expect((yield* listConversations(journal, 9)).map(({ conversation }) => conversation)).toEqual(["young", "used"])
    expect(yield* readConversation(journal, "young")).toMatchObject({
      exchanges: [{ message: expect.stringContaining("recent") }],
      blackboard: [{ content: "a note" }],
    })
  }),
)
