import { test } from "vitest"
import { conversation, openConsole, say, shows } from "./support/browser.ts"
import { passOn } from "./support/replies.ts"

test("a request that waits says for whom, and a question is shown and answered by the next message", async () => {
  const script = (call) =>
    (call.message.includes("Refund")
      ? passOn("ask_duty", { message: "May I?" })
      : passOn("ask_user", { question: "Which town?" }))(call)
  const { page } = await openConsole({
    servants: { luna: { connectedAgents: ["duty"], enabledTools: ["ask_user"], script } },
    world: { people: [{ id: "duty" }] },
  })
  await say(page, "Refund me")
  await shows(conversation(page), "Waiting for duty")
  await say(page, "A car")
  await shows(conversation(page), "Which town?")
  await say(page, "Lyon")
  await shows(conversation(page).locator(".exchange").last(), "Lyon")
})
