import { expect, it } from "@effect/vitest"
import { BUDGET_RATES } from "@village/core/budget/price"
import { makePurse } from "@village/core/budget/purse"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import { Reservation } from "./reservation.ts"

/** A purse with room for two attempts of 1,000 output tokens, and one attempt for each of `outputs`, in that order. */
const contending = Effect.fnUntraced(function* (...outputs) {
  const purse = makePurse("tokens", 8000, "tokenBudget")
  const admitted = []
  const attempts = yield* Effect.forEach(outputs, (output, index) => {
    const reservation = new Reservation([purse], { tokens: BUDGET_RATES })
    const taken = Effect.map(reservation.take(0, output), () => admitted.push(index))
    return Effect.map(Effect.forkChild(taken, { startImmediately: true }), (fiber) => ({ reservation, fiber }))
  })
  const settle = (index) => Effect.andThen(attempts[index].reservation.settle(), Effect.yieldNow)
  return { admitted, attempts, settle }
})

it.effect("attempts that wait for the budget go in order, so small ones cannot keep a large one out", () =>
  Effect.gen(function* () {
    const { admitted, settle } = yield* contending(1000, 1000, 2000, 1000, 1000)
    yield* settle(0)
    expect(admitted).toEqual([0, 1])
    yield* settle(1)
    expect(admitted).toEqual([0, 1, 2])
    yield* settle(2)
    expect(admitted).toEqual([0, 1, 2, 3, 4])
  }),
)

it.effect("an attempt that gives up waiting holds up nobody behind it", () =>
  Effect.gen(function* () {
    const { admitted, attempts, settle } = yield* contending(1000, 1000, 2000, 1000)
    yield* Fiber.interrupt(attempts[2].fiber)
    yield* settle(0)
    expect(admitted).toEqual([0, 1, 3])
  }),
)
