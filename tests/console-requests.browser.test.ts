import { expect, test } from "vitest"
import { button, conversation, expectAccessible, openConsole, say, shows, textsOf, visit } from "./support/browser.ts"
import { TOKENS, withCallers } from "./support/callers.ts"
import { until } from "./support/command.ts"
import { desk, deskAnswers } from "./support/desk.ts"
import { inTurn, passOn, respond } from "./support/replies.ts"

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

const touch = (name: string) => ["run", { command: "touch", args: [name] }] as const

/** As the second of two taps would. It runs in the page, so that a slow machine cannot make it late. */
const PRESS_THE_NEXT_AT_ONCE = `new MutationObserver((_, observer) => {
  const card = document.querySelector(".approval")
  if (!card?.textContent.includes("touch two")) return
  observer.disconnect()
  card.querySelector("button").click()
}).observe(document.body, { childList: true, subtree: true })`

test("no double click, run of taps or held key allows the next command, and the focus stays with the approvals", async () => {
  const luna = { workDir: "work", enabledTools: ["run"], script: inTurn(...["one", "two", "three", "four"].map(touch)) }
  const phone = { viewport: { width: 390, height: 800 }, hasTouch: true }
  const { village, daemon, page } = await openConsole({ servants: { luna }, files: { "work/a": "" } }, phone)
  const request = await daemon.submit("Make four files", { attended: true })
  await page.goto(`${daemon.url}/#/requests/${request}`)
  const card = page.getByRole("region", { name: "Luna wants to run a command" })
  const allow = button(card, "Allow once")
  await shows(card, "touch one")
  await shows(page, "Luna asked to run touch one")
  await expectAccessible(page, "approval")

  await allow.click({ trial: true })
  const { x, y } = (await allow.boundingBox())!
  await page.evaluate(PRESS_THE_NEXT_AT_ONCE)
  await page.mouse.click(x + 9, y + 9)
  await shows(card, "touch two")
  await allow.click({ trial: true })
  // However late it comes, the second click of a double click is known for what it is.
  await page.mouse.down({ clickCount: 2 })
  await page.mouse.up({ clickCount: 2 })
  await allow.click({ trial: true })
  expect([village.exists("work/one"), village.exists("work/two")]).toEqual([true, false])

  await allow.focus()
  await page.keyboard.down("Enter")
  await shows(page.locator(".approval:focus"), "touch three")
  await allow.click({ trial: true })
  await allow.focus()
  await page.keyboard.down("Enter")
  await page.keyboard.up("Enter")
  await button(card, "Refuse").click()
  await shows(card, "touch four")
  await allow.click()
  await daemon.ended(request)
  expect(village.exists("work/three")).toBe(false)
  await shows(page, "Luna tried to run touch three")
  await shows(page, "a person refused it")
  expect(await page.locator("main:focus").count()).toBe(1)
})

test("on a phone, the newer of two requests shows its waiting command, and the focus outlasts the answer", async () => {
  const script = (call) =>
    call.message.includes("first") ? passOn("ask_duty", { message: "May I?" })(call) : passOn(...touch("made"))(call)
  const { village, page } = await openConsole(
    {
      servants: { luna: { workDir: "work", enabledTools: ["run"], connectedAgents: ["duty"], script } },
      world: { people: [{ id: "duty" }] },
      files: { "work/a": "" },
    },
    { viewport: { width: 390, height: 800 }, hasTouch: true },
  )
  await visit(page, "Conversations")
  await say(page, "first")
  await shows(conversation(page), "Waiting")
  await say(page, "second")
  const card = page.getByRole("region", { name: "Luna wants to run a command" })
  await shows(card, "touch made")
  const { y, height } = (await card.boundingBox())!
  expect([y > 0, y + height < 800]).toEqual([true, true])
  await button(card, "Allow once").tap()
  await until(() => village.exists("work/made"))
  await card.waitFor({ state: "detached" })
  await shows(page.locator("article:focus"), "second")
})

test("a timeline tells of edits, a delegate's failure and a command that was stopped", async () => {
  const script = inTurn(
    ["edit", { path: "add.js", old_string: "a - b", new_string: "a + b" }],
    ["ask_ix", { message: "Review the change" }],
    ["bash", { command: "echo built > out.txt; sleep 600" }],
  )
  const { village, daemon, page } = await openConsole({
    servants: {
      luna: { workDir: "work", enabledTools: ["edit", "bash"], connectedAgents: ["ix"], script },
      ix: { script: () => respond(400, { error: { message: "The model has been retired" } }) },
    },
    files: { "work/add.js": "export function add(a, b) {\n  return a - b\n}\n" },
  })
  const request = await daemon.submit("The sums in the invoices are wrong. Find out why, mend it, and build the site.")
  await page.goto(`${daemon.url}/#/requests/${request}`)
  const timeline = page.getByRole("region", { name: "Timeline" })
  await until(() => village.exists("work/out.txt"))
  await shows(timeline, "Luna began to run echo built > out.txt; sleep 600 — running")
  await button(timeline, "Cancel").click()
  await shows(timeline, "Luna began to run echo built > out.txt; sleep 600 — stopped")
  await shows(page.locator(".step", { hasText: "Luna edited add.js" }), "+  return a + b")
  await shows(page.locator(".step.failed"), "The model has been retired")
  await shows(page.getByRole("region", { name: "Changed files" }), "+built")
  await timeline.getByText("Luna edited").click()
  await expectAccessible(page, "timeline")
  expect((await village.cli("trace")).stdout).toMatch(/· bash .* stopped/)
})

test("a search goes on by itself, and shows what it has found meanwhile", async () => {
  const { daemon, page } = await openConsole({ servants: { luna: {} } })
  for (const message of ["Old note", "New note"]) await daemon.ask(message)
  const [newer, older] = (await daemon.call("/v1/requests")).body.requests
  const goOn = Promise.withResolvers<void>()
  // As a daemon with a very long history answers.
  await page.route(/v1\/requests\?q=note/, async (route) => {
    const before = new URL(route.request().url()).searchParams.get("before")
    if (before) await goOn.promise
    const pages = { a: { requests: [], next: "b" }, b: { requests: [older] } }
    await route.fulfill({ json: before ? pages[before] : { requests: [newer], next: "a" } })
  })
  await page.goto(`${daemon.url}/#/requests?q=note`)
  const listed = page.getByRole("table").getByRole("link")
  await shows(page, "Searching older requests")
  await textsOf(listed).toEqual(["New note"])
  goOn.resolve()
  await textsOf(listed).toEqual(["New note", "Old note"])
  expect(await page.getByText("Searching older requests").count()).toBe(0)
})

test("requests are searched and filtered, and Back returns to the same page of the same list", async () => {
  const { daemon, page } = await openConsole(
    withCallers(
      desk({
        servants: {
          ix: { connectedAgents: ["zari"], script: passOn("ask_zari", { message: "Check" }) },
          zari: { script: () => respond(400) },
          mo: {},
        },
        decide: () => deskAnswers("billing"),
        world: { reception: "desk" },
      }),
    ),
  )
  await daemon.as(TOKENS.shop).ask("I was charged twice")
  for (let n = 1; n <= 32; n++) await daemon.ask(`Note ${n}`, { to: "mo" })
  await visit(page, "Requests")
  const listed = page.getByRole("table").getByRole("link")
  await page.getByRole("searchbox").fill("note")
  await page.waitForURL(/q=note/)
  await button(page, "Older").click()
  await textsOf(listed).toEqual(["Note 2", "Note 1"])
  await expectAccessible(page, "requests")
  for (const goBack of [
    () => page.goBack(),
    () => page.getByRole("main").getByRole("link", { name: "Requests" }).click(),
  ]) {
    await listed.last().click()
    await page.getByRole("heading", { name: "Note 1" }).waitFor()
    await goBack()
    await textsOf(listed).toEqual(["Note 2", "Note 1"])
    expect(await page.locator(":focus").textContent()).toBe("Note 1")
    expect(await page.getByRole("searchbox").inputValue()).toBe("note")
  }

  const filters = { Status: "A part failed", Member: "Ix", Caller: "shop", Route: "Desk → Ix" }
  for (const [name, label] of Object.entries(filters)) {
    await page.getByRole("link", { name: "Clear filters" }).click()
    await textsOf(listed).toHaveLength(30)
    await page.getByRole("combobox", { name }).selectOption({ label })
    await textsOf(listed).toEqual(["I was charged twice"])
  }
  await shows(page.getByRole("table"), "A part failed")
  await page.getByRole("searchbox").fill("nothing of the kind")
  await shows(page, "No request matches")
})
