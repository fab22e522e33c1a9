import { expect, test } from "vitest"
import { button, conversation, openConsole, say, shows } from "./support/browser.ts"
import { passOn } from "./support/replies.ts"

test("an approval shows all that is asked, and holds up its request until it is answered", async () => {
  const tasks = ["ix", "zari"].map((to) => ({ to, message: "look\u202Eback" }))
  const luna = { planReview: true, connectedAgents: ["ix", "zari"], script: passOn("plan", { tasks }) }
  const { village, page } = await openConsole({ servants: { luna, ix: {}, zari: {} } })
  const approval = page.getByRole("region", { name: "Luna wants to start a plan" })
  await say(page, "first")
  await shows(approval, String.raw`ix: look\u{202e}back`)
  await button(approval, "Refuse").click()
  await shows(conversation(page), "did not approve")
  expect(village.chatsOf("ix")).toEqual([])

  await say(page, "second")
  await button(approval, "Allow once").click()
  await shows(conversation(page), "zari answers")
  await approval.waitFor({ state: "detached" })
})
