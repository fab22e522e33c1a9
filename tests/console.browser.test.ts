import type { Locator } from "playwright-core"
import { expect, test } from "vitest"
import {
  button,
  conversation,
  expectAccessible,
  judges,
  openConsole,
  openPage,
  say,
  shows,
  textsOf,
} from "./support/browser.ts"
import { until } from "./support/command.ts"
import { serve, TOKEN } from "./support/daemon.ts"
import { DESK, desk } from "./support/desk.ts"
import { hang } from "./support/replies.ts"
import { makeVillage } from "./support/village.ts"

test("markup from a person, a model or a file stays text in every view", async () => {
  const markup = "<img src=x class=planted><b class=planted>"
  const { page } = await openConsole(
    desk({
      servants: { ix: { name: markup, script: () => markup } },
      judges: { desk: DESK.replace('to = ["ix"]', `to = ["ix"]\nnote = "${markup}"`) },
    }),
  )
  async function isText(within: Locator) {
    await shows(within, "<img src=x")
    expect(await page.locator(".planted").count()).toBe(0)
  }
  await isText(page.getByRole("region", { name: "Servants" }))
  await isText(page.getByRole("region", { name: "Map" }))
  await say(page, markup)
  await textsOf(page.locator(".exchange[aria-busy=false] .text")).toEqual([markup, markup])
  await page.getByRole("link", { name: "Requests" }).click()
  await isText(page.getByRole("table"))
  await page.getByRole("link", { name: "Timeline" }).click()
  await isText(page.locator(".timeline .who"))
  await judges(page).getByRole("link", { name: "Desk" }).click()
  await page.getByRole("textbox", { name: "Sample message" }).fill(markup)
  await button(page, "Try").click()
  await isText(page.locator(".ruling"))
})

test("the printed link signs in and leaves no token in any address; a wrong token is asked for again", async () => {
  const village = await makeVillage()
  const daemon = await serve(village, [], { env: { VILLAGE_TOKEN: undefined } })
  const token = village.read(".village/token").trim()
  const page = await openPage(`${daemon.url}/#token=wrong`)
  await shows(page, "did not accept that token")
  await expectAccessible(page, "sign-in")

  const addresses: Array<string> = []
  page.on("request", (sent) => addresses.push(sent.url(), sent.headers().referer ?? ""))
  await page.goto(/Console: (\S+)/.exec(daemon.output.stderr)![1]!)
  await button(page, "Talk to Luna").waitFor()
  expect([page.url(), ...addresses].join()).not.toContain(token)

  await button(page, "Sign out").click()
  await page.getByLabel("Token").fill(token)
  await button(page, "Sign in").click()
  await button(page, "Talk to Luna").waitFor()
})

test("while the daemon is away the page says so and keeps the message, and then it carries on", async () => {
  const { village, daemon, page } = await openConsole({})
  await button(page, "Talk to Luna").waitFor()
  daemon.child.kill("SIGKILL")
  await shows(page, "Reconnecting")
  await say(page, "still there?")
  await shows(page, "The daemon did not answer.")

  await until(() => daemon.child.signalCode)
  village.start(["serve", "--port", new URL(daemon.url).port], { env: { VILLAGE_TOKEN: TOKEN } })
  await page.getByText("Reconnecting").waitFor({ state: "detached" })
  await button(page, "Send").click()
  await shows(conversation(page), "luna answers")
  expect(village.chats[0]!.message).toContain("still there?")
})

test("a Japanese village is shown in Japanese, and the person's language and theme are remembered", async () => {
  const { page } = await openConsole({ world: { language: "ja" } }, { colorScheme: "dark" })
  const scheme = () => page.evaluate("getComputedStyle(document.body).backgroundColor")
  await page.getByRole("heading", { name: "判断役" }).waitFor()
  const dark = await scheme()
  await button(page, "ライトとダークを切り替える").click()
  await button(page, "English").click()
  await page.reload()
  await page.getByRole("heading", { name: "Judges" }).waitFor()
  expect(await scheme()).not.toBe(dark)
})

test("on a phone, fifty servants can be searched and spoken to, and nothing spills out of the window", async () => {
  const servants = Object.fromEntries(Array.from({ length: 50 }, (_, n) => [`s${n}`, { script: hang }]))
  const { page } = await openConsole({ servants }, { viewport: { width: 375, height: 700 } })
  await page.getByRole("link", { name: "Members" }).click()
  await page.getByRole("searchbox").fill("s42")
  await page.getByRole("region", { name: "Servants" }).getByRole("button").click()
  await say(page, "unbroken".repeat(100))
  await shows(conversation(page).getByRole("article"), "S42")
  for (const view of ["Members", "Map", "Requests", "Conversation"]) {
    await page.getByRole("navigation").getByRole("link", { name: view }).click()
    await page.locator("[aria-current=page]", { hasText: view }).waitFor()
    expect(await page.evaluate("document.documentElement.scrollWidth"), view).toBe(375)
  }
})
