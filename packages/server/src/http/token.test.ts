import { expect, onTestFinished, test, vi } from "vitest"
import { tokenChecker, newPass } from "./token.ts"

test("a pass lasts an hour, and the token outlasts it", () => {
  vi.useFakeTimers()
  onTestFinished(() => void vi.useRealTimers())
  const pass = newPass()
  const isValid = tokenChecker({ secret: "token", source: "VILLAGE_TOKEN" }, pass)
  const admitted = () => ["token", pass.secret, ""].map(isValid)
  vi.advanceTimersByTime(59 * 60_000)
  expect(admitted()).toEqual([true, true, false])
  vi.advanceTimersByTime(60_000)
  expect(admitted()).toEqual([true, false, false])
})
