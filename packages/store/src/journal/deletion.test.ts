import { expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as TestClock from "effect/testing/TestClock"
import { stage } from "../../../../tests/support/stage.ts"
import { loadWorkspace } from "../../../workspace/src/load.ts"
import { listApprovals, recordApproval, takeApproval } from "./approvals.ts"
import { forkConversation, listConversations, readConversation } from "./conversations.ts"
import { deleteConversation, finishDeleting } from "./deletion.ts"
import { query } from "./sql.ts"
import { TABLES } from "./tables.ts"
import { readWorkspace } from "./workspaces.ts"

const MEMORY = "agents/ix/Memory.md"

/** The tables that hold the text. */
const holders = (store, text) =>
  Effect.filter(
    TABLES.map(({ name }) => name),
    (table) => Effect.map(query(store, `SELECT * FROM ${table}`), (rows) => JSON.stringify(rows).includes(text)),
  )

const removeRoom = (v, store) =>
  Effect.andThen(deleteConversation(store, "room"), finishDeleting(store, loadWorkspace(v.dir), "thorough"))

const ways = {
  "conversation rm": removeRoom,
  retention: (v) => Effect.andThen(TestClock.adjust("5 days"), v.open()),
}

it.effect.each(Object.keys(ways))("%s leaves no row with the text, and takes back no `always`", (way) =>
  Effect.gen(function* () {
    const v = stage({ servants: { ix: {} }, world: { retentionDays: 7 } })
    v.write(MEMORY, "- MARK")
    v.write("agents/ix/Construct.md", "Be brief")
    const { run, store } = yield* v.open()
    const { request } = yield* run({ message: "MARK", conversation: "room" })
    yield* query(store, "INSERT INTO blackboard VALUES ('room', 'note', 'ix', 'MARK')")
    const calls = [
      { request, agent: "ix", kind: "mcp", subject: ["mail_send"], detail: "MARK" },
      { request, agent: "ix", kind: "plan", subject: ["MARK"] },
    ]
    for (const call of calls) yield* recordApproval(store, call, "always")
    yield* recordApproval(store, { request, agent: "ix", kind: "command", subject: ["echo", "MARK"] }, "pending")
    const allowed = (yield* listApprovals(store)).filter(({ status }) => status === "always").map(({ id }) => id)
    yield* TestClock.adjust("5 days")
    const other = yield* run({ message: "saw the same memory" })
    v.write(MEMORY, "")

    yield* ways[way](v, store)
    expect(yield* holders(store, "MARK")).toEqual([])
    expect(yield* holders(store, other.request)).toEqual(["requests", "entries", "exchanges"])
    expect(yield* holders(store, "Be brief")).toEqual(["workspaces"])
    for (const call of calls) expect(yield* takeApproval(store, call)).toBe(true)
    expect((yield* listApprovals(store)).map(({ id }) => id)).toEqual(allowed)
  }),
)

it.effect.each(["unchanged", "changed"])("a process whose workspace is %s on the disk still stores it whole", (disk) =>
  Effect.gen(function* () {
    const v = stage({ servants: { ix: {} } })
    v.write(MEMORY, "- tea")
    const { run, store } = yield* v.open()
    for (const conversation of ["room", "hall"]) yield* run({ message: "go", conversation })
    if (disk === "changed") v.write(MEMORY, "")
    yield* removeRoom(v, store)
    if (disk === "changed") yield* TestClock.adjust("2 seconds")

    const { request } = yield* run({ message: "go" })
    const [{ workspace }] = yield* query(store, "SELECT workspace FROM requests WHERE id = ?", [request])
    expect((yield* readWorkspace(store, workspace))[MEMORY]).toBe("- tea")
  }),
)

it.effect("a fork's history is deleted at the age of the requests that it was copied from", () =>
  Effect.gen(function* () {
    const v = stage({ servants: { ix: {} }, world: { retentionDays: 7 } })
    const { run, store } = yield* v.open()
    yield* run({ message: "MARK", conversation: "room" })
    yield* query(store, "INSERT INTO blackboard VALUES ('room', 'note', 'ix', 'a note')")
    yield* TestClock.adjust("5 days")
    for (const name of ["unused", "used"]) yield* forkConversation(store, "room", name)
    yield* removeRoom(v, store)
    yield* run({ message: "recent", conversation: "used" })
    yield* forkConversation(store, "used", "young")
    yield* TestClock.adjust("5 days")

    yield* v.open()
    expect(yield* holders(store, "MARK")).toEqual([])
    expect((yield* listConversations(store, 9)).map(({ conversation }) => conversation)).toEqual(["young", "used"])
    expect(yield* readConversation(store, "young")).toMatchObject({
      exchanges: [{ message: expect.stringContaining("recent") }],
      blackboard: [{ content: "a note" }],
    })
  }),
)

it.effect("a fork that has only notes is deleted at its own age", () =>
  Effect.gen(function* () {
    const v = stage({ servants: { ix: {} }, world: { retentionDays: 7 } })
    const { run, store } = yield* v.open()
    yield* run({ message: "go", conversation: "room" })
    yield* query(store, "DELETE FROM exchanges")
    yield* query(store, "DELETE FROM threads")
    yield* query(store, "INSERT INTO blackboard VALUES ('room', 'note', 'ix', 'MARK')")
    yield* TestClock.adjust("5 days")
    yield* forkConversation(store, "room", "fork")

    yield* Effect.andThen(TestClock.adjust("5 days"), v.open())
    expect((yield* readConversation(store, "fork")).blackboard).toMatchObject([{ content: "MARK" }])
    yield* Effect.andThen(TestClock.adjust("5 days"), v.open())
    expect([yield* holders(store, "MARK"), yield* listConversations(store, 9)]).toEqual([[], []])
  }),
)
