import type { Page } from "playwright-core"
import { expect, test } from "vitest"
import { button, conversation, expectAccessible, openConsole, say, shows, textsOf } from "./support/browser.ts"
import { desk } from "./support/desk.ts"
import { always, POLITENESS, rules } from "./support/flows.ts"
import { hang, noul, type Raw } from "./support/replies.ts"

test("a request lights the map and streams its text, until it is cancelled", async () => {
  const begin: Raw = (response) => {
    response.writeHead(200, { "content-type": "text/event-stream" })
    for (const content of ["Looking ", "into it"])
      response.write(`data: ${JSON.stringify({ choices: [{ index: 0, delta: { content } }] })}\n\n`)
  }
  const { village, page } = await openConsole(desk({ servants: { ix: { script: () => begin } } }))
  await say(page, "hi")
  await textsOf(page.locator(".node.lit")).toEqual(["LunaReception", "Desk", "Ix"])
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
  await textsOf(page.locator(".node:has(.person) text")).toEqual(["Duty desk", "Person"])
  await say(page, "my invoice")
  await shows(conversation(page), "We will write back.")
  await shows(conversation(page), "Returned")
  await conversation(page).getByRole("link", { name: "Timeline" }).click()
  await shows(page, "(retry)")
})

const TEAMS = {
  billing: ["Refunds", "Invoices", "Chargebacks", "Tax and VAT", "Plan changes"],
  shipping: ["Tracking", "Returns", "Customs papers", "Lost parcels", "Addresses", "Couriers"],
  accounts: ["Passwords", "Single sign-on", "Privacy requests", "Closures", "Seats"],
  technical: ["Outages", "API questions", "Mobile apps", "Webhooks", "Imports", "Bug reports"],
  sales: ["Quotes", "Renewals", "Partners", "法人のお見積もり", "Trials"],
}
const idOf = (team: string, n: number) => `${team}-${n}`
const toAny = (targets: Array<string>, rest = {}) =>
  rules(...targets.map((to, n) => ({ when: `attempt == ${targets.length - n}`, to: [to], ...rest })), { to: ["duty"] })

/** 35 members. A message goes by Front and Sales to Trials, which never answers. */
const crowd = () => ({
  servants: Object.fromEntries(
    Object.entries(TEAMS).flatMap(([team, names]) => names.map((name, n) => [idOf(team, n), { name, script: hang }])),
  ),
  judges: {
    front: toAny(Object.keys(TEAMS)),
    ...Object.fromEntries(
      Object.entries(TEAMS).map(([team, names]) => [
        team,
        toAny(
          names.map((_, n) => idOf(team, n)),
          team === "billing" ? { then: ["qa"] } : {},
        ),
      ]),
    ),
    qa: rules({ when: "attempt < 2", do: "retry" }, { do: "accept" }),
  },
  world: { reception: "front", people: [{ id: "duty", name: "Duty desk" }] },
})

const soon = <Value>(look: () => Promise<Value>) => expect.poll(look, { timeout: 60_000 })
const node = (page: Page, name: string) => button(page.locator(".frame"), name)
const listed = (page: Page, name: string) => textsOf(page.getByRole("list", { name }).getByRole("listitem"))
const recipient = (page: Page) => conversation(page).getByRole("combobox").inputValue()

async function isReadable(page: Page, name: string): Promise<boolean> {
  const frame = (await page.locator(".frame").boundingBox())!
  const { y, height } = (await node(page, name).getByText(name).boundingBox())!
  return height >= 13 && y >= frame.y && y + height <= frame.y + frame.height
}

test("35 members fill the frame at a readable size, and a click or the keyboard lists a member's edges", async () => {
  const { page } = await openConsole(crowd(), { viewport: { width: 1280, height: 800 } })
  expect(await isReadable(page, "Refunds")).toBe(true)
  const [frame, drawing] = [
    await page.locator(".frame").boundingBox(),
    await page.locator(".frame > svg").boundingBox(),
  ]
  expect(drawing!.width / frame!.width).toSatisfy((share: number) => share > 0.85 && share <= 1)
  await expectAccessible(page, "map")

  await node(page, "Refunds").click()
  await listed(page, "Sends to").toEqual(["Qa then"])
  await listed(page, "Receives from").toEqual(["Billing ", "Qa retry"])
  expect([await page.locator(".edges.near path").count(), await recipient(page)]).toEqual([3, "front"])
  await page.keyboard.press("Escape")
  await page.keyboard.press("Shift+Tab")
  await page.keyboard.press("Enter")
  await listed(page, "Receives from").toEqual(["Front "])
  await expectAccessible(page, "map-selected")

  await page.getByRole("searchbox", { name: "Find on the map" }).fill("webh")
  await page.keyboard.press("Enter")
  await shows(page.getByRole("region", { name: "Edges of Webhooks" }), "Technical")
  await page.keyboard.press("Tab")
  await page.keyboard.press("Enter")
  await soon(() => recipient(page)).toBe("technical-3")
})

test("dragging from a node pans the map, and neither selects it nor changes who the next message goes to", async () => {
  const { page } = await openConsole(desk())
  for (const handle of [node(page, "Ix"), node(page, "Talk to Zari"), page.getByRole("link", { name: "Edit Desk" })]) {
    const { x, y } = (await handle.boundingBox())!
    await page.mouse.move(x + 12, y + 12)
    await page.mouse.down()
    await page.mouse.move(x - 38, y - 18, { steps: 4 })
    await page.mouse.up()
    await soon(() => handle.boundingBox()).toMatchObject({
      x: expect.closeTo(x - 50, -0.5),
      y: expect.closeTo(y - 30, -0.5),
    })
  }
  expect([await recipient(page), new URL(page.url()).hash]).toEqual(["luna", "#/map"])
})

test("on a phone, whoever is working is one tap away at a readable size", async () => {
  const { page, daemon } = await openConsole(crowd(), { viewport: { width: 390, height: 800 }, hasTouch: true })
  await button(page, "Fit to the window").tap()
  await daemon.call("/v1/requests", { message: "May we try it first?" })
  await listed(page, "Working now").toEqual(["Trials working", "Sales judging", "Front judging"])
  expect(await isReadable(page, "Trials")).toBe(false)
  await button(page, "Trials working").tap()
  await soon(() => isReadable(page, "Trials")).toBe(true)
  await node(page, "Sales").tap()
  await listed(page, "Receives from").toEqual(["Front "])
  await expectAccessible(page, "map-working")
})

test("a judge is lit while it decides, and a person while they are waited for", async () => {
  const verdict = Promise.withResolvers<void>()
  const { page } = await openConsole({
    servants: { ix: {} },
    judges: { desk: always({ to: ["ix"], then: ["qa", "duty"] }), qa: POLITENESS },
    decide: () => verdict.promise.then(() => ({ rude: noul(0.1) })),
    world: { reception: "desk", people: [{ id: "duty", name: "Duty desk" }] },
  })
  await say(page, "my invoice")
  await textsOf(page.locator(".node.lit")).toEqual(["DeskReception", "Qa"])
  expect(await page.locator(".edges.lit path").count()).toBe(1)
  verdict.resolve()
  await textsOf(page.locator(".node.lit")).toEqual(["Duty deskPerson"])
  expect(await page.locator(".edges.lit path").count()).toBe(1)
})
