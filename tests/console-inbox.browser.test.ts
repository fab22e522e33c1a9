import * as fs from "node:fs"
import { expect, test } from "vitest"
import { button, expectAccessible, openConsole, openPage, shows, textsOf, visit } from "./support/browser.ts"
import { TOKENS, withCallers } from "./support/callers.ts"
import { serve } from "./support/daemon.ts"
import { always, rules } from "./support/flows.ts"
import { withoutHub } from "./support/learning.ts"
import { passOn } from "./support/replies.ts"
import { makeVillage } from "./support/village.ts"

const DRAFT = `Dear customer,

I am sorry that you were charged twice for order 48213. I have refunded the second charge of $1,240.00 to the card that ends in 4417, and it should reach you within five working days.`

const REFUNDS = `[facts.amount]
type = "number"

${rules({ when: "amount > 1000", to: ["ix"], then: ["duty"], note: "Large refunds are signed off." }, { to: ["ix"] })}`

test("a person works through their own inbox on a phone: edits a draft, accepts, forwards and answers", async () => {
  const village = await makeVillage(
    withCallers({ servants: { ix: { script: () => DRAFT } }, judges: { desk: REFUNDS }, world: { reception: "desk" } }),
  )
  const daemon = await serve(village)
  const large = { facts: { amount: 1240 }, conversation: "order" }
  await daemon.ask("Where is my order?", { facts: { amount: 0 }, conversation: "order" })
  const edited = await daemon.ask("I was charged twice for order 48213, and I would like my money back today.", large)
  const accepted = await daemon.ask("Refund the lamp", { facts: large.facts })
  const forwarded = await daemon.ask("I want your manager", { to: "duty" })
  const attachments = [{ name: "receipt.txt", data: btoa("Paid") }]
  const answered = await daemon.ask("Is this receipt enough?", { to: "duty", attachments })
  await daemon.ask("For the boss alone", { to: "boss" })

  const phone = { viewport: { width: 390, height: 800 }, hasTouch: true }
  const page = await openPage(`${daemon.url}/#token=${TOKENS.duty}`, phone)
  await textsOf(page.getByRole("listitem")).toHaveLength(4)
  await expectAccessible(page, "inbox-list")
  await page.getByRole("link", { name: "charged twice" }).tap()
  await shows(page.getByRole("region", { name: "Why it came" }), "Desk sent it here by rule 1: amount > 1000")
  await shows(page.getByRole("region", { name: "Conversation" }), "Where is my order?")
  const draft = page.getByRole("textbox", { name: "Draft answer by Ix" })
  expect(await draft.inputValue()).toBe(DRAFT)
  await draft.fill(`${DRAFT} Sorry again.`)
  await page.reload()
  await button(page, "Undo edits").waitFor()
  await expectAccessible(page, "inbox-draft")
  await button(page, "Accept with edits").dblclick()
  expect(await daemon.ended(edited.request)).toMatchObject({ answer: `${DRAFT} Sorry again.`, from: "duty" })

  await shows(page.getByRole("article"), "Refund the lamp")
  await page.keyboard.press("a")
  expect(await daemon.ended(accepted.request)).toMatchObject({ answer: DRAFT, from: "ix" })

  await shows(page.getByRole("article"), "I want your manager")
  await textsOf(page.getByRole("option")).toEqual(["Forward to…", "boss", "Ix", "Desk"])
  for (const key of ["f", "i", "Enter"]) await page.keyboard.press(key)
  expect(await daemon.ended(forwarded.request)).toMatchObject({ from: "ix" })

  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Download receipt.txt").tap()])
  expect(fs.readFileSync(await download.path(), "utf8")).toBe("Paid")
  await page.keyboard.type("eIt is")
  await page.keyboard.press("Control+Enter")
  expect(await daemon.ended(answered.request)).toMatchObject({ answer: "It is" })
  await shows(page, "Nothing is waiting")
  expect(await page.locator(":focus").textContent()).toBe("Inbox")
})

test("a wait leads to its item, which tells each step of its way, and the request's page names who answered", async () => {
  const { daemon, page } = await openConsole({
    judges: { front: always({ to: ["desk"] }), desk: always({ to: ["duty"], note: "Ask: be kind" }) },
    world: { reception: "front", people: [{ id: "duty", name: "Duty desk" }] },
  })
  const { request } = await daemon.ask("Is this enough?", { attachments: [{ name: "a.txt", data: btoa("Paid") }] })
  await page.goto(`${daemon.url}/#/requests/${request}`)
  await page.getByRole("link", { name: "Open the item" }).click()
  await textsOf(page.getByRole("region", { name: "Why it came" }).getByRole("listitem")).toEqual([
    "Front sent it on by rule 1: attempt >= 1",
    "Desk sent it here by rule 1: attempt >= 1",
    "Front → facts",
    "Desk → facts",
    "Ask: be kind",
  ])
  await textsOf(page.locator(".current .text")).toEqual(["Is this enough?"])
  await page.getByRole("link", { name: "Timeline" }).click()
  await page.getByRole("main").getByRole("link", { name: "Conversation", exact: true }).click()
  await page.getByRole("link", { name: "Open the item" }).click()
  await page.getByRole("textbox", { name: "Your answer" }).fill("It is")
  await button(page, "Answer").click()
  await daemon.ended(request)
  await page.goto(`${daemon.url}/#/requests/${request}`)
  await shows(page.locator(".facts"), "Answer byDuty desk")
})

const INTENTS = ["card", "transfer", "top_up", "refund", "cash", "exchange", "account"].flatMap((thing) =>
  "arrival fee limit declined pending failed lost stolen duplicated cancelled reverted"
    .split(" ")
    .map((trouble) => `${thing}_${trouble}`),
)

const BANK = `[learning]
precision = 0.95
ask = "duty"

[questions.intent]
type = "choice"
ask = "What does \`message\` ask about?"
options = { ${INTENTS.map((intent) => `${intent} = "The customer writes of: ${intent.replaceAll("_", " ")}"`).join(", ")} }

[questions.angry]
type = "noul"
ask = "Is the sender angry?"
true_if = "They complain or threaten to leave"
false_if = "They are calm"

${rules({ when: "angry >= 0.5", do: "return" }, { to: ["luna"] })}`

test("labels take a key each, among 77 options too, and a key that is held down labels nothing more", async () => {
  const { village, daemon, page } = await openConsole({
    judges: { bank: BANK },
    world: { reception: "bank", people: [{ id: "duty", name: "Duty desk" }] },
    env: await withoutHub(),
  })
  const sent = []
  for (const message of ["Why was I charged for my card?", "My refund came twice", "A third"])
    sent.push(await daemon.ask(message))
  const verdictOf = async ({ request }) => (await daemon.ended(request)).routes[0].verdict
  await visit(page, "Inbox")
  await page.getByRole("link", { name: "Why was I charged" }).click()
  await shows(page, "Bank needs your answers to route this.")
  await expectAccessible(page, "inbox-label")
  await page.keyboard.press("2")
  await page.keyboard.down("n")
  expect(await verdictOf(sent[0])).toContain("intent=card_fee(1.00) angry=0.00")

  await shows(page.getByRole("article"), "My refund came twice")
  await page.keyboard.down("n")
  await page.keyboard.up("n")
  await page.keyboard.type("ref dup")
  await page.keyboard.press("Enter")
  await page.keyboard.down("1")
  expect(await verdictOf(sent[1])).toContain("intent=refund_duplicated(1.00) angry=1.00")

  await shows(page.getByRole("article"), "A third")
  await page.keyboard.down("1")
  await page.keyboard.down("1")
  expect(await page.getByRole("button", { pressed: true }).count()).toBe(0)
  await page.getByRole("link", { name: "Timeline" }).click()
  await shows(page.locator(".step.judge"), "waiting for a label")
  expect((await village.cli("trace")).stdout).toMatch(/◆ bank .* waiting for a label\n.*● duty/)
})

test("a question and an approval are settled in the inbox, and a standing approval is taken back", async () => {
  const tasks = ["ix", "zari"].map((to) => ({ to, message: "look" }))
  const { daemon, page } = await openConsole({
    servants: {
      luna: { planReview: true, connectedAgents: ["ix", "zari"], script: passOn("plan", { tasks }) },
      mo: { enabledTools: ["ask_user"], script: passOn("ask_user", { question: "Which order?" }) },
      ix: {},
      zari: {},
    },
  })
  const asking = await daemon.ask("Cancel my order", { to: "mo" })
  const planning = await daemon.submit("Look around", { to: "luna", attended: true })
  await visit(page, "Inbox")
  await page.getByRole("link", { name: "ix: look" }).waitFor()
  await page.getByRole("link", { name: "Which order?" }).click()
  await shows(page.getByRole("article"), "Cancel my order")
  await page.getByRole("textbox", { name: "Your answer" }).fill("The last")
  await button(page, "Answer").click()
  expect((await daemon.ended(asking.request)).answer).toContain("The last")

  await shows(page.getByRole("article"), "Look around")
  await button(page, "Always allow its plans").click()
  expect((await daemon.ended(planning)).answer).toContain("zari answers")
  await shows(page, "Luna may start any plan")
  await expectAccessible(page, "inbox-standing")
  await button(page, "Take back").click()
  await shows(page, "There are none.")
  expect((await daemon.call("/v1/approvals")).body).toEqual([])
})
