import type { Locator } from "playwright-core"
import { expect, test } from "vitest"
import {
  button,
  conversation,
  expectAccessible,
  openConsole,
  openPage,
  say,
  shows,
  textsOf,
  visit,
} from "./support/browser.ts"
import { TOKENS, withCallers } from "./support/callers.ts"
import { until } from "./support/command.ts"
import { TOKEN } from "./support/daemon.ts"
import { desk, deskAnswers } from "./support/desk.ts"
import { begins, callTool, hang, passOn, respond } from "./support/replies.ts"

const PHONE = { viewport: { width: 390, height: 800 } }

const COMMAND = `sqlite3 shop.db "SELECT customer, sum(amount) FROM charges GROUP BY customer HAVING count(*) > 1" > twice.csv`
const REPORT = `## Charged twice in March

Both charges came from **one order** &amp; its retry. See [the provider's note](https://pay.example/retries).

| Invoice | Customer | Charged | Amount | What happened |
|---|---|---|--:|---|
| INV-2041 | 株式会社みなと商事 | 3 March | $1,280.00 | The first attempt timed out after the card was charged |
| INV-2042 | 株式会社みなと商事 | 3 March | $1,280.00 | Retried with no \`Idempotency-Key\` |

1. Refund the second charge.
2. Look for others:

\`\`\`sh
${COMMAND}
\`\`\``

test("an answer is rendered Markdown whose code can be copied, and a model's HTML, scripts and images do nothing", async () => {
  const hostile = "<b>bold</b> ![pixel](https://spy.example/p.png) [run](javascript:alert(1)) [in](#token=x)"
  const script = ({ message }) => (message.includes("twice") ? REPORT : hostile)
  const { page, daemon } = await openConsole(
    { servants: { luna: { script } } },
    { permissions: ["clipboard-read", "clipboard-write"] },
  )
  await daemon.ask("Summarise yesterday's failed deliveries for the morning meeting", { conversation: "ticket-4711" })
  await visit(page, "Conversations")
  await say(page, "Show me")
  const answer = page.locator(".markdown")
  await textsOf(answer).toEqual(["<b>bold</b> pixel [run](javascript:alert(1)) [in](#token=x)"])
  await textsOf(answer.locator("b, img, a")).toEqual(["pixel"])

  await button(page, "New conversation").click()
  await say(page, "みなと商事 say that they were charged twice in March. What happened, and who else was?")
  await textsOf(answer.getByRole("columnheader")).toEqual(["Invoice", "Customer", "Charged", "Amount", "What happened"])
  await shows(answer, "one order & its retry")
  await expectAccessible(page, "conversation")
  await button(page, "Copy").click()
  await shows(page, "Copied")
  expect(await page.evaluate("navigator.clipboard.readText()")).toBe(COMMAND)
  await button(page, "New conversation").click()
  await expectAccessible(page, "conversations")
})

test("an answer that is too deep or too large to draw is shown whole, as it was written", async () => {
  const answers = [
    `${">".repeat(200)} quoted`,
    `${"*".repeat(20_000)}stressed${"*".repeat(20_000)}`,
    `${"|a".repeat(500)}\n${"|-".repeat(500)}\n${"x\n".repeat(500)}the end`,
  ]
  const left = [...answers]
  const { page, daemon } = await openConsole({ servants: { luna: { script: () => left.shift()! } } })
  for (const _ of answers) await daemon.ask("Go on", { conversation: "odd" })
  await page.goto(`${daemon.url}/#/conversations/odd`)
  await textsOf(page.locator(".markdown")).toEqual(answers)
})

test("a conversation is found again by the list, Back and its address, with its draft and its first message", async () => {
  const { page, daemon } = await openConsole({ servants: { luna: {}, ix: {} } })
  for (let n = 1; n <= 35; n++) await daemon.ask(`message ${n}.`, { conversation: "a/b #1?", to: "ix" })
  await say(page, "my own")
  await shows(conversation(page), "luna answers")
  await page.getByLabel("Message", { exact: true }).fill("unsent")
  await button(page, "New conversation").click()
  await visit(page, "Conversations")
  const list = page.getByRole("region", { name: "Conversations" })
  await list.getByRole("link", { name: "my own" }).click()
  await shows(conversation(page), "luna answers")
  expect(await page.getByLabel("Message", { exact: true }).inputValue()).toBe("unsent")

  await list.getByRole("link", { name: "message 1." }).click()
  await shows(conversation(page), "message 35.")
  const address = page.url()
  await page.goBack()
  await shows(conversation(page), "my own")

  const tab = await openPage(address)
  await tab.getByLabel("Token").fill(TOKEN)
  await tab.keyboard.press("Enter")
  await conversation(tab).getByText("message 35.").hover()
  await tab.mouse.wheel(0, -100_000)
  await shows(conversation(tab), "message 1.")
  expect(await tab.getByRole("article").count()).toBe(35)
  expect(await tab.getByRole("combobox", { name: "To" }).inputValue()).toBe("ix")
})

test("the keyboard alone opens a conversation, attaches a file, sends and begins another", async () => {
  const { page, daemon } = await openConsole({})
  await daemon.ask("yesterday's")
  async function press(target: Locator, key = "Tab") {
    await target.waitFor()
    while ((await target.and(page.locator(":focus")).count()) === 0) await page.keyboard.press(key)
    await page.keyboard.press("Enter")
  }
  await press(page.getByRole("link", { name: "Conversations" }))
  await press(page.getByRole("link", { name: "yesterday's" }))
  await shows(conversation(page), "luna answers")
  const chooser = page.waitForEvent("filechooser")
  await press(page.getByLabel("Attach a file"))
  await (await chooser).setFiles({ name: "notes.txt", mimeType: "text/plain", buffer: Buffer.from("notes") })
  await page.keyboard.press("Shift+Tab")
  await page.keyboard.type("today's\n")
  await shows(page.getByRole("article").nth(1), "notes.txt")
  await press(button(page, "New conversation"), "Shift+Tab")
  await page.locator(".new #message:focus").waitFor()
})

test("a message that is sent again after its connection dropped is one request, and the error goes", async () => {
  const { page, daemon } = await openConsole({})
  await page.route("**/v1/requests", (route) => route.fetch().then(() => route.abort()), { times: 1 })
  await say(page, "once")
  await shows(page, "The daemon did not answer.")
  await shows(conversation(page), "luna answers")
  await button(page, "Send").click()
  await expect.poll(() => page.getByLabel("Message", { exact: true }).inputValue(), { timeout: 60_000 }).toBe("")
  expect([(await daemon.call("/v1/requests")).body.requests.length, await page.getByRole("alert").count()]).toEqual([
    1, 0,
  ])

  await say(page, "once")
  await textsOf(page.locator(".said")).toEqual(["once", "once"])
})

test("a file goes with its message and with the retry, and the error about a wrong one goes with that file", async () => {
  let isDown = true
  const script = () => (isDown ? respond(400, { error: { message: "no such model" } }) : "read it")
  const { page, village } = await openConsole({ servants: { luna: { script } } })
  await page.getByLabel("Attach a file").setInputFiles([
    { name: "notes.txt", mimeType: "text/plain", buffer: Buffer.from("請求書 4711") },
    { name: "tool.bin", mimeType: "application/octet-stream", buffer: Buffer.from([0, 255, 254, 0]) },
  ])
  await say(page, "Read this")
  await shows(page.getByRole("alert"), "tool.bin")
  await button(page, "Remove tool.bin").click()
  await textsOf(page.getByRole("alert")).toEqual([])
  await button(page, "Send").click()
  await shows(page.getByRole("article"), "no such model")

  isDown = false
  await button(page, "Retry").click()
  await shows(page.getByRole("article").nth(1), "read it")
  await textsOf(page.locator(".attachments li")).toEqual(["notes.txt", "notes.txt"])
  expect(village.chats.map(({ message }) => message.includes("請求書 4711"))).toEqual([true, true])
})

test("a file that is pasted, or dropped anywhere, stays with the draft in another view, and goes on signing out", async () => {
  const { page, village } = await openConsole({ files: { "dropped.txt": "Dropped words" } })
  const paste = `{
    const clipboardData = new DataTransfer()
    clipboardData.items.add(new File(["Pasted words"], "pasted.txt"))
    document.getElementById("message").dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }))
  }`
  const attached = page.locator(".composer .attachments li")
  await page.getByLabel("Message", { exact: true }).fill("Read these")
  await page.evaluate(paste)
  const chromium = await page.context().newCDPSession(page)
  const data = { items: [], files: [`${village.dir}/dropped.txt`], dragOperationsMask: 1 }
  for (const type of ["dragEnter", "dragOver", "drop"] as const)
    await chromium.send("Input.dispatchDragEvent", { type, x: 700, y: 400, data })
  await textsOf(attached).toEqual(["pasted.txt", "dropped.txt"])
  await visit(page, "Conversations")
  await page.getByRole("region", { name: "Conversations" }).waitFor()
  await button(page, "Send").click()
  await shows(conversation(page), "luna answers")
  expect(village.chats[0]!.message).toMatch(/Pasted words.*Dropped words/s)

  await page.evaluate(paste)
  await textsOf(attached).toEqual(["pasted.txt"])
  const address = page.url()
  await button(page, "Sign out").click()
  await page.getByLabel("Token").fill(TOKEN)
  await page.keyboard.press("Enter")
  await page.goto(address)
  await shows(conversation(page), "luna answers")
  expect(await attached.count()).toBe(0)
})

test("a table of prose fits a phone, and the list names a caller and no name that nobody chose", async () => {
  const table = `| Step | Who | When |
|---|---|---|
| We confirm the second charge with our payment provider | Refunds team | Within one working day |`
  const phone = { viewport: { width: 390, height: 800 } }
  const { page, daemon } = await openConsole(withCallers({ servants: { luna: { script: () => table } } }), phone)
  await daemon.as(TOKENS.shop).ask("Unnamed")
  await daemon.as(TOKENS.shop).ask("Named", { conversation: "ticket-7" })
  await daemon.ask("From the owner", { conversation: "caller:shop/ticket-7" })
  await visit(page, "Conversations")
  const list = page.getByRole("region", { name: "Conversations" })
  await textsOf(list.getByRole("link")).toEqual(
    [/M · shop · ticket-7$/, /M · shop$/].map((end) => expect.stringMatching(end)),
  )
  await list.getByRole("link").first().click()
  const { x, width } = (await page.getByRole("table").last().boundingBox())!
  expect(x + width).toBeLessThan(390)
})

test("while a request runs, Steer adds to it and Send queues another", async () => {
  const { promise: released, resolve: release } = Promise.withResolvers<void>()
  const script = async ({ body }) => {
    if (JSON.stringify(body.messages).includes("in French")) return "d'accord"
    await released
    return callTool("ask_ix", { message: "help" })
  }
  const { page } = await openConsole({ servants: { luna: { script, connectedAgents: ["ix"] }, ix: {} } })
  await visit(page, "Conversations")
  await say(page, "Write it")
  await textsOf(page.locator(".exchange .badge")).toEqual(["Running"])
  await say(page, "Then file it")
  await textsOf(page.locator(".exchange .badge")).toEqual(["Running", "Queued"])
  await page.getByLabel("Message", { exact: true }).fill("in French")
  await button(page, "Steer").click()
  await textsOf(page.locator(".said")).toEqual(["Write it", "in French", "Then file it"])
  await expectAccessible(page, "steering")
  release()
  await textsOf(page.locator(".markdown")).toEqual(["d'accord", "d'accord"])
})

test("an answer has its author's name and its route, and a delegate's failure is marked in the lists and on the page", async () => {
  let topic = "billing"
  const zari = { script: () => respond(400, { error: { message: "no such model" } }) }
  const { page } = await openConsole(desk({ servants: { zari }, decide: () => deskAnswers(topic) }))
  await visit(page, "Conversations")
  await say(page, "my bill")
  await textsOf(page.locator(".byline")).toEqual(["Ix"])
  await button(page, "Route").click()
  await shows(conversation(page), "topic == billing")
  topic = "both"
  await say(page, "my bill, and it is down")
  await shows(page.locator(".exchange .notice"), /zari could not answer: .*no such model/)
  await textsOf(page.locator(".badge")).toEqual(["A part failed", "A part failed"])
  await expectAccessible(page, "failure")
  await visit(page, "Requests")
  await textsOf(page.getByRole("main").locator(".badge")).toEqual(["A part failed", "Answered"])
})

test("a request that waits says for whom, and a question is answered in its own box or by the next message", async () => {
  const script = (call) =>
    (call.message.includes("Refund")
      ? passOn("ask_duty", { message: "May I?" })
      : passOn("ask_user", { question: "Which town?" }))(call)
  const { page } = await openConsole({
    servants: { luna: { connectedAgents: ["duty"], enabledTools: ["ask_user"], script } },
    world: { people: [{ id: "duty" }] },
  })
  await visit(page, "Conversations")
  await say(page, "Refund me")
  await shows(conversation(page), "Waiting for duty")
  await say(page, "A car")
  await textsOf(page.locator(".exchange .badge")).toEqual(["Waiting", "Waiting"])
  await expectAccessible(page, "question")
  await page.getByRole("textbox", { name: "Your answer" }).fill("Lyon")
  await page.reload()
  await page.getByRole("textbox", { name: "Your answer" }).focus()
  await page.keyboard.press("Enter")
  await textsOf(page.locator(".exchange .badge")).toEqual(["Waiting"])

  await say(page, "A bicycle")
  await page.getByRole("textbox", { name: "Your answer" }).waitFor()
  await say(page, "Nara")
  await textsOf(page.locator(".said")).toEqual(["Refund me", "A car", "Lyon", "A bicycle", "Nara"])
})

test("on a phone, the newer of two requests shows what it wants approved, with the buttons in sight", async () => {
  const tasks = ["ix", "zari"].map((to) => ({ to, message: "check the stock" }))
  const luna = { planReview: true, connectedAgents: ["ix", "zari"], script: passOn("plan", { tasks }) }
  const { page } = await openConsole({ servants: { luna, ix: {}, zari: {}, slow: { script: hang } } }, PHONE)
  await visit(page, "Conversations")
  await page.getByRole("combobox", { name: "To" }).selectOption("slow")
  await say(page, "first")
  await shows(page.getByRole("article"), "Running")
  await page.getByRole("combobox", { name: "To" }).selectOption("luna")
  await say(page, "second")
  const newer = page.getByRole("article").nth(1)
  await shows(newer, "check the stock")
  const { y, height } = (await button(newer, "Allow once").boundingBox())!
  expect([y > 0, y + height < (await page.locator(".composer").boundingBox())!.y]).toEqual([true, true])
  await expectAccessible(page, "approval")
  await button(newer, "Allow once").click()
  await shows(newer, "zari answers")
})

test("an answer that is resumed after a crash is shown as it is written anew", async () => {
  const starts = ["Before the crash", "After it"]
  const { page, daemon, village } = await openConsole({ servants: { luna: { script: () => begins(starts.shift()!) } } })
  await say(page, "hi")
  await textsOf(page.locator(".markdown")).toEqual(["Before the crash"])
  daemon.child.kill("SIGKILL")
  await until(() => daemon.child.signalCode)
  village.start(["serve", "--port", new URL(daemon.url).port], { env: { VILLAGE_TOKEN: TOKEN } })
  await textsOf(page.locator(".markdown")).toEqual(["After it"])
  await textsOf(page.getByRole("alert")).toEqual([])
})
