import { expect, test } from "vitest"
import { BUDGET_RATES, priceOf } from "./price.ts"
import { fit, hold, makePurse } from "./purse.ts"

const tariff = { tokens: BUDGET_RATES }
const estimate = (outputTokens?: number) => ({ tariff, inputTokens: 100, outputTokens })

test("spend is uncached input, a tenth of cached input, and four times the output", () => {
  expect(priceOf(BUDGET_RATES, { inputTokens: 103, cachedTokens: 3, outputTokens: 10 })).toBe(140.3)
})

test("an attempt that doesn't fit waits for those in flight, then takes a lower cap, and only then is refused", () => {
  const purse = makePurse("tokens", 6000, "tokenBudget")
  const first = fit([purse], estimate(1000))
  expect(first).toMatchObject({ verdict: "fits", cap: 1000 })
  const settle = hold([purse], tariff, first.reserve)
  expect(fit([purse], estimate(1000)).verdict).toBe("wait")
  settle(first.reserve)
  expect(fit([purse], estimate(1000))).toMatchObject({ verdict: "fits", cap: 450 })
  purse.spent = 6000 - 100 - 255 * 4
  expect(fit([purse], estimate(1000)).verdict).toBe("refused")
})

test("a model with no cap of its own is sent one only when the budget is near enough to need it", () => {
  expect(fit([makePurse("tokens", 1_000_000, "")], estimate())).toMatchObject({
    cap: undefined,
    reserve: { outputTokens: 4096 },
  })
  expect(fit([makePurse("tokens", 50_000, "")], estimate())).toMatchObject({ cap: 4096 })
})
