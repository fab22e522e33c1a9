import { expect, it } from "@effect/vitest"
import { makeBudget } from "@village/core/budget/budget"
import { BUDGET_RATES } from "@village/core/budget/price"
import * as Effect from "effect/Effect"
import { settle as quiet } from "../../../../tests/support/stage.ts"
import { Reservation } from "./reservation.ts"

const tariff = { tokens: BUDGET_RATES }

/** A budget with room for two attempts of 1,000 output tokens, and one attempt for each of `outputs`, in that order. */
const contending = Effect.fnUntraced(function* (outputs, budget = makeBudget("tokens", 8000, "tokenBudget")) {
  const admitted = []
  const attempts = yield* Effect.forEach(outputs, (output, index) => {
    const reservation = new Reservation([budget], tariff)
    const taken = Effect.map(reservation.take({ tariff, inputTokens: 0, outputTokens: output }), () =>
      admitted.push(index),
    )
    return Effect.as(Effect.forkChild(taken, { startImmediately: true }), reservation)
  })
  const settle = (index) =>
    Effect.andThen(
      Effect.sync(() => attempts[index].settle()),
      quiet,
    )
  return { admitted, settle }
})

it.effect("attempts that wait go in their order, so a large one is not overtaken by small ones", () =>
  Effect.gen(function* () {
    const { admitted, settle } = yield* contending([1000, 1000, 2000, 1000, 1000])
    yield* settle(0)
    expect(admitted).toEqual([0, 1])
    yield* settle(1)
    expect(admitted).toEqual([0, 1, 2])
    yield* settle(2)
    expect(admitted).toEqual([0, 1, 2, 3, 4])
  }),
)

it.effect("a settlement lets a waiting attempt see what another process has freed", () =>
  Effect.gen(function* () {
    let limit = 8000
    const shared = { ...makeBudget("tokens", limit, ""), refresh: Effect.sync(() => (shared.limit = limit)) }
    const { admitted, settle } = yield* contending([1000, 1000, 2000], shared)
    limit = 12_000
    yield* settle(0)
    expect(admitted).toEqual([0, 1, 2])
  }),
)
