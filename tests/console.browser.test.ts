import { createServer } from "node:http"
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
  visit,
} from "./support/browser.ts"
import { TOKENS, withCallers } from "./support/callers.ts"
import { until } from "./support/command.ts"
import { AGEING, letAnHourPass, serve, TOKEN } from "./support/daemon.ts"
import { DESK, desk } from "./support/desk.ts"
import { scratchFolder } from "./support/folder.ts"
import { listen } from "./support/loopback.ts"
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
  await textsOf(page.locator(".exchange[aria-busy=false] :is(.said, .markdown)")).toEqual([markup, markup])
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

  await page.getByLabel("Message", { exact: true }).fill("a private draft")
  await button(page, "Sign out").click()
  expect(await page.evaluate("JSON.stringify(sessionStorage)")).not.toMatch(/private|token/)
  await page.getByLabel("Token").fill(token)
  await button(page, "Sign in").click()
  expect(await page.getByLabel("Message", { exact: true }).inputValue()).toBe("")
})

test("a pass that is over is said to have expired, and a pasted link signs in again with the draft kept", async () => {
  const village = await makeVillage()
  const linkOf = ({ output }) => until(() => /Console: (\S+)\n/.exec(output.stderr)?.[1])
  const daemon = await serve(village)
  const page = await openPage(await linkOf(daemon))
  await page.getByLabel("Message", { exact: true }).fill("half written")
  daemon.child.kill("SIGKILL")
  await until(() => daemon.child.signalCode)
  const next = village.start(["serve", "--port", new URL(daemon.url).port])
  await shows(page, /^Expired: .* Paste the token/)
  await page.getByLabel("Token").fill(await linkOf(next))
  await page.keyboard.press("Enter")
  expect(await page.getByLabel("Message", { exact: true }).inputValue()).toBe("half written")
})

test("a page that is left open for an hour on a pass says by itself that it has expired", async () => {
  const daemon = await serve(await makeVillage(), [], { env: AGEING })
  const page = await openPage(await until(() => /Console: (\S+)\n/.exec(daemon.output.stderr)?.[1]))
  await page.getByLabel("Message", { exact: true }).waitFor()
  letAnHourPass(daemon)
  await shows(page, /^Expired: /)
})

test("a link that is opened in a tab which is in use keeps its place", async () => {
  const { daemon, page } = await openConsole({})
  await page.goto(`${daemon.url}/#/requests?status=failed`)
  await shows(page, "No request matches")
  await page.goto(`${daemon.url}/#token=${TOKEN}`)
  await page.waitForURL("**/#/requests?status=failed")
  await shows(page, "No request matches")
})

test("a person's token shows their inbox and nothing else, and a caller's is told that the console is not for it", async () => {
  const daemon = await serve(await makeVillage(withCallers()))
  const page = await openPage(`${daemon.url}/#token=${TOKENS.shop}`)
  await shows(page, "The console is not for callers")

  const refused: Array<string> = []
  page.on("response", (response) => response.status() >= 400 && refused.push(response.url()))
  await page.getByLabel("Token").fill(TOKENS.duty)
  await page.keyboard.press("Enter")
  await page.getByRole("heading", { name: "Inbox" }).first().waitFor()
  await page.goto(`${daemon.url}/#/requests`)
  await page.waitForURL("**/#/inbox")
  expect([await page.getByRole("navigation", { name: "Views" }).count(), refused]).toEqual([0, []])
})

test("the download that a first request waits for is shown, with how far it has got", async () => {
  const sizes = [
    "eos_token_id",
    "hidden_size",
    "max_position_embeddings",
    "num_attention_heads",
    "num_hidden_layers",
    "num_key_value_heads",
    "rms_norm_eps",
    "rope_theta",
    "vocab_size",
  ]
  const config = { model_type: "llama", hidden_act: "silu", ...Object.fromEntries(sizes.map((key) => [key, 1])) }
  const hub = createServer(({ url, method }, response) => {
    if (!url?.endsWith(".safetensors")) return void response.end(JSON.stringify(config))
    response.writeHead(200, { "content-length": 90e6 })
    if (method === "HEAD") response.end()
    else response.write(Buffer.alloc(3e6))
  })
  const { page } = await openConsole({
    world: { modelTemplates: [{ id: "luna", provider: "auto", model: "tiny/model" }] },
    env: { HF_ENDPOINT: `http://127.0.0.1:${await listen(hub)}`, VILLAGE_CACHE_DIR: scratchFolder().dir },
  })
  await visit(page, "Conversations")
  await say(page, "hi")
  await shows(page, "Downloading tiny/model")
  await shows(page, /[1-3] MB \/ 90 MB/)
  await expectAccessible(page, "download")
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
  await textsOf(page.getByRole("alert")).toEqual([])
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
  for (const view of ["Members", "Map", "Requests", "Conversations", "Inbox", "Judges"]) {
    await page.getByRole("navigation").getByRole("link", { name: view }).click()
    await page.locator("[aria-current=page]", { hasText: view }).waitFor()
    expect(await page.evaluate("document.documentElement.scrollWidth"), view).toBe(375)
  }
})
