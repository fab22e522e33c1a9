import { expect, it } from "@effect/vitest"
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import { inject } from "vitest"
import { newDatabase } from "../../../../tests/cluster/postgres.ts"
import { deleteRequestRows } from "../journal/deletion.ts"
import { commit, directly } from "../journal/sql.ts"
import { pack } from "../journal/texts.ts"
import { openPostgres, type Postgres } from "./database.ts"

const TEXT = "shared ".repeat(100)

const hold = (request: string) => (to: Postgres) => commit(directly(to), (writer) => pack(writer, { request }, TEXT))
const remove = (request: string) => (to: Postgres) =>
  commit(directly(to), (writer) => deleteRequestRows(writer, request))

it.live.each([
  { what: "stays if it is used again as its last holder goes", steps: [hold("new"), remove("a")], left: ["new"] },
  { what: "is stored again if it is used as it is being deleted", steps: [remove("a"), hold("new")], left: ["new"] },
  { what: "goes if its last two holders go at once", also: "b", steps: [remove("a"), remove("b")], left: [] },
])("a text $what", ({ also = "a", steps: [first, second], left }) =>
  Effect.gen(function* () {
    const url = newDatabase(inject("postgres"))
    const one = yield* openPostgres(url, "direct")
    const other = yield* openPostgres(url, "direct")
    for (const request of ["a", also]) yield* hold(request)(one)

    // The first commits only once the second is waiting for it.
    const begun = Deferred.makeUnsafe<void>()
    const later = yield* Effect.forkChild(Effect.andThen(Deferred.await(begun), second(other)))
    const blocked = one.query(
      "SELECT 1 FROM pg_locks WHERE NOT granted AND pg_backend_pid() = ANY (pg_blocking_pids(pid))",
    )
    yield* first(one).pipe(
      Effect.andThen(Deferred.succeed(begun, undefined)),
      Effect.andThen(Effect.repeat(blocked, { until: (rows) => rows.length > 0 || later.pollUnsafe() !== undefined })),
      one.sql.withTransaction,
    )
    yield* Fiber.join(later)

    expect(yield* one.query("SELECT request FROM text_holders")).toEqual(left.map((request) => ({ request })))
    expect(yield* one.query("SELECT digest FROM texts")).toHaveLength(left.length)
  }),
)
