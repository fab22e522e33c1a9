import { expect, test } from "vitest"
import { TOKENS, withCallers } from "./support/callers.ts"
import { until } from "./support/command.ts"
import { serve } from "./support/daemon.ts"
import { always } from "./support/flows.ts"
import { hang, passOn } from "./support/replies.ts"
import { makeVillage } from "./support/village.ts"

test("an exchange has the whole message, and names who wrote the answer or the open question", async () => {
  const rewrite = (call) => (call.results.length > 0 ? "in my own words" : passOn("ask_ix", { message: "?" })(call))
  const servants = {
    luna: { connectedAgents: ["ix"], script: rewrite },
    relay: { connectedAgents: ["asker"], script: passOn("ask_asker", { message: "?" }) },
    asker: { enabledTools: ["ask_user"], script: passOn("ask_user", { question: "Which?" }) },
    ix: {},
  }
  const daemon = await serve(await makeVillage({ servants }))
  const exchangeOf = async ({ request }) => (await daemon.call(`/v1/requests/${request}/exchange`)).body
  const message = "long ".repeat(1000)
  expect(await exchangeOf(await daemon.ask(message))).toMatchObject({ message, author: "luna", helpers: ["ix"] })

  const asking = await daemon.ask("go", { to: "relay", conversation: "c" })
  expect(await exchangeOf(asking)).toMatchObject({ author: "asker", followUps: [] })
  await daemon.ask("That one", { to: "relay", conversation: "c" })
  expect(await exchangeOf(asking)).toMatchObject({
    author: "asker",
    helpers: [],
    followUps: [{ from: "asker", question: "Which?", message: "That one" }],
  })
})

test("a request that a judge has routed to a busy servant is queued, and one that is with a person is waiting", async () => {
  const spec = { servants: { ix: { script: hang } }, judges: { desk: always({ to: ["ix"] }) } }
  const village = await makeVillage({ ...spec, world: { people: [{ id: "duty" }] } })
  const daemon = await serve(village)
  await daemon.submit("first", { to: "desk", conversation: "c" })
  await until(() => village.chats.length > 0)
  await daemon.submit("second", { to: "desk", conversation: "c" })
  await daemon.ask("third", { to: "duty" })
  const held = async () => (await daemon.call("/v1/requests")).body.requests.map(({ held }) => held)
  await expect.poll(held, { timeout: 30_000 }).toEqual(["waiting", "queued", undefined])
  expect((await daemon.call("/v1/conversations")).body.conversations.map(({ opening }) => opening)).toEqual([
    "third",
    "first",
  ])
})

test("a retry keeps the request's conversation, caller, customer and files, and a repeat of it adds nothing", async () => {
  const village = await makeVillage(withCallers())
  const daemon = await serve(village)
  const attachments = [{ name: "note.txt", data: btoa("order 4711") }]
  const first = await daemon.as(TOKENS.shop).ask("Where is it?", { customer: "alice", attachments })
  const retry = () => daemon.call(`/v1/requests/${first.request}/retry`, {}, { "idempotency-key": "k" })
  const [once, twice] = [await retry(), await retry()]
  expect([once.status, twice.body]).toEqual([202, once.body])
  await daemon.ended(once.body.request)
  const [again, original] = (await daemon.call("/v1/requests")).body.requests
  expect(again).toMatchObject({ conversation: original.conversation, caller: "shop", customer: original.customer })
  expect(village.chats.map(({ message }) => message.includes("order 4711"))).toEqual([true, true])
})
