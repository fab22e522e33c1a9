import { expect, it } from "@effect/vitest"
import { query } from "@village/store/journal/sql"
import * as Effect from "effect/Effect"
import { relay, settle, stage } from "../../../../tests/support/stage.ts"

it.effect.each([
  [
    "UPDATE entries SET value = '{\"cutOff\":false}' WHERE kind = 'reply' AND request",
    /`reply` of step 0\.1 .*`message` is missing/,
  ],
  ["UPDATE entries SET value = '{' WHERE kind = 'reply' AND request", /`reply` of step 0\.1 .*wrong shape/],
  ["UPDATE entries SET kind = 'other' WHERE kind = 'reply' AND request", /no such kind of step/],
  ['UPDATE requests SET submitted = \'{"to":"luna"}\' WHERE id', /its message cannot be read/],
] as const)("a record that does not decode fails its own request, and no other (%#)", ([damage, reason]) =>
  Effect.gen(function* () {
    let stalled = true
    const v = stage({
      servants: {
        luna: { connectedAgents: ["ix"], script: relay("ask_ix", { message: "help" }) },
        ix: { script: () => (stalled ? Effect.never : "done") },
      },
    })
    const [damaged, whole] = yield* Effect.scoped(
      Effect.gen(function* () {
        const village = yield* v.open({ origin: "daemon" })
        const accepted = yield* Effect.forEach(["a", "b"], (message) => village.submit({ message }))
        yield* settle
        return accepted.map(({ request }) => request)
      }),
    )
    stalled = false
    const calls = v.chats.length

    const village = yield* v.open({ origin: "daemon" })
    yield* query(village.store, `${damage} = ?`, [damaged ?? ""])
    yield* village.resume()
    expect(yield* village.find(whole).result).toMatchObject({ status: "answered", answer: "done" })
    expect(yield* village.status(damaged)).toMatchObject({ status: "failed", error: expect.stringMatching(reason) })
    expect(v.chats.slice(calls).map(({ agent }) => agent)).toEqual(["ix", "luna"])
  }),
)

it.effect("a stored result reads back with its keys in order, and one that does not decode counts as failed", () =>
  Effect.gen(function* () {
    const v = stage({ servants: { ix: {} } })
    const village = yield* v.open()
    const result = yield* village.run({ message: "go" })
    expect(JSON.stringify(yield* village.status(result.request))).toBe(JSON.stringify(result))
    yield* query(village.store, "UPDATE requests SET result = '[]'")
    expect(yield* village.status(result.request)).toMatchObject({
      status: "failed",
      error: expect.stringContaining("its result cannot be read"),
    })
  }),
)
