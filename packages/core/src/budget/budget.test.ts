import { expect, test } from "vitest"
import { fit, hold, makeBudget } from "./budget.ts"
import { BUDGET_RATES, chatTariff, priceOf } from "./price.ts"

const tariff = { tokens: BUDGET_RATES }
const demand = (outputTokens?: number) => ({ tariff, inputTokens: 100, outputTokens })

test("spend is uncached input, a tenth of cached input, and four times the output", () => {
  expect(priceOf(BUDGET_RATES, { inputTokens: 103, cachedTokens: 3, outputTokens: 10 })).toBe(140.3)
})

test("an attempt that doesn't fit waits for those in flight, then takes a lower cap, and only then is refused", () => {
  const budget = makeBudget("tokens", 6000, "tokenBudget")
  expect(fit([budget], demand(1000))).toEqual({ verdict: "fits", cap: 1000 })
  const settle = hold([budget], demand(1000), 1000)
  expect(fit([budget], demand(1000)).verdict).toBe("wait")
  settle({ inputTokens: 100, cachedTokens: 0, outputTokens: 1000 })
  expect(fit([budget], demand(1000))).toMatchObject({ verdict: "fits", cap: 450 })
  budget.spent = 6000 - 100 - 255 * 4
  expect(fit([budget], demand(1000)).verdict).toBe("refused")
})

test("a model with no cap of its own gets 32,000 tokens, or as many as are left", () => {
  expect(fit([makeBudget("tokens", 1_000_000, "")], demand()).cap).toBe(32_000)
  expect(fit([makeBudget("tokens", 50_000, "")], demand()).cap).toBe(12_475)
})

test("input is reserved at the price of writing it to the cache, where that is dearer", () => {
  const budget = makeBudget("dollars", 10, "--max-cost")
  const priced = chatTariff({ inputPerMtok: 4, cacheWritePerMtok: 5, outputPerMtok: 20 })
  hold([budget], { tariff: priced, inputTokens: 1e6, outputTokens: 1000 }, 1000)
  expect(budget.reserved).toBe(5.02)
})
