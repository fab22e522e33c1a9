import { expect, test } from "vitest"
import { button, conversation, openConsole, say, shows, textsOf } from "./support/browser.ts"
import { desk } from "./support/desk.ts"
import { always, rules } from "./support/flows.ts"
import type { Raw } from "./support/replies.ts"

test("a request lights the map and streams its text, until it is cancelled", async () => {
  const begin: Raw = (response) => {
    response.writeHead(200, { "content-type": "text/event-stream" })
    for (const content of ["Looking ", "into it"])
      response.write(`data: ${JSON.stringify({ choices: [{ index: 0, delta: { content } }] })}\n\n`)
  }
  const { village, page } = await openConsole(desk({ servants: { ix: { script: () => begin } } }))
  await say(page, "hi")
  await textsOf(page.locator(".node.lit")).toEqual(["LunaReception", "Ix", "Desk"])
  expect(await page.locator(".edges.lit path").count()).toBe(2)
  await shows(conversation(page), "Ix Looking into it")
  await button(page, "Cancel").click()
  await shows(conversation(page), "Cancelled")
  await village.chatsOf("ix")[0]!.aborted
  await textsOf(page.locator(".node.lit")).toEqual([])

  await button(page, "Talk to Ix").click()
  await say(page, "and you?")
  await shows(conversation(page).getByRole("article").last(), /^Looking into it$/)
})

test("the map shows a flow and a person, and a request that was returned is not shown as answered", async () => {
  const { page } = await openConsole({
    servants: { ix: {}, zari: {} },
    judges: {
      desk: always({ to: ["ix"], then: ["qa", "duty"] }),
      qa: rules(
        { when: "attempt < 2", do: "retry" },
        { when: "attempt > 5", do: "accept" },
        { do: "return", reply: "We will write back." },
      ),
    },
    world: { reception: "desk", people: [{ id: "duty", name: "Duty desk", timeoutSecs: 60, onTimeout: "zari" }] },
  })
  await textsOf(page.locator(".edges text")).toEqual(["then", "retry", "then", "timeout"])
  await textsOf(page.locator(".node .person text")).toEqual(["Duty desk", "Person"])
  await say(page, "my invoice")
  await shows(conversation(page), "We will write back.")
  await shows(conversation(page), "Returned")
  await conversation(page).getByRole("link", { name: "Timeline" }).click()
  await shows(page, "(retry)")
})
