import { expect, test } from "vitest"
import { nearest } from "./nearest.ts"

test("a name in another case style or with a slip finds the one that was meant", () => {
  expect(nearest("connected_agents", ["order", "connectedAgents"])).toBe("connectedAgents")
  expect(nearest("reserch", ["research", "other"])).toBe("research")
  expect(nearest("bgu", ["bug", "other"])).toBe("bug")
  expect(nearest("billing", ["research", "other"])).toBeUndefined()
})
