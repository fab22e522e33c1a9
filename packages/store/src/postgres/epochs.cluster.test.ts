import { expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import { inject, onTestFinished, vi } from "vitest"
import { newDatabase } from "../../../../tests/cluster/postgres.ts"
import { RequestJournal } from "../../../runtime/src/state/request-journal.ts"
import { query, write } from "../journal/sql.ts"
import { LEASE_MS } from "./connection.ts"
import { openPostgres } from "./database.ts"
import { takeEpoch } from "./epochs.ts"

const FORK = "INSERT INTO forks VALUES (?)"

/** A conversation that was taken, and then taken again by another. */
const deposed = Effect.gen(function* () {
  const postgres = yield* openPostgres(newDatabase(inject("postgres")), "daemon")
  const onLost = vi.fn()
  const old = yield* takeEpoch(postgres, "room", onLost)
  yield* query(old, FORK, ["before"])
  const successor = yield* takeEpoch(postgres, "room", () => {})
  return { postgres, old, successor, onLost }
})

it.live.each(["queued", "direct"])("once a conversation is taken, its former holder's %s writes fail", (how) =>
  Effect.gen(function* () {
    const { postgres, old, successor, onLost } = yield* deposed
    const writer = old.writer()
    if (how === "queued") write(writer, FORK, ["late"])
    const late = how === "queued" ? writer.flush : query(old, FORK, ["late"])
    expect((yield* Effect.flip(late)).message).toContain("another daemon has taken the conversation")
    expect(onLost).toHaveBeenCalledOnce()
    yield* query(successor, FORK, ["next"])
    expect(yield* postgres.query("SELECT conversation FROM forks ORDER BY 1")).toEqual([
      { conversation: "before" },
      { conversation: "next" },
    ])
  }),
)

it.live("a former holder starts no side effect", () =>
  Effect.gen(function* () {
    const { old } = yield* deposed
    const tool = vi.fn()
    const journal = new RequestJournal("request", old.writer(), Date.now, { log: JSON.stringify, tell() {} })
    yield* Effect.flip(journal.sideEffect("0.1.0", Effect.sync(tool), Effect.void))
    expect(tool).not.toHaveBeenCalled()
  }),
)

it.live("a former holder that wakes from a pause goes no further, even with nothing to write", () =>
  Effect.gen(function* () {
    const { old } = yield* deposed
    const clock = vi.spyOn(Date, "now").mockReturnValue(Date.now() + LEASE_MS)
    onTestFinished(() => clock.mockRestore())
    expect((yield* Effect.flip(old.writer().flush)).message).toContain("another daemon has taken the conversation")
  }),
)
