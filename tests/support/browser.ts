// Opens the console in the machine's own Chromium.
import * as fs from "node:fs"
import path from "node:path"
import { type Browser, type BrowserContextOptions, chromium, type Page } from "playwright-core"
import { expect, onTestFinished } from "vitest"

export function launchChromium(): Promise<Browser> {
  const onPath = (process.env.PATH ?? "").split(path.delimiter).map((dir) => path.join(dir, "chromium"))
  const executablePath = process.env.CHROMIUM ?? onPath.find((file) => fs.existsSync(file))
  if (!executablePath) throw new Error("there is no `chromium` on PATH: install it, or name a browser in CHROMIUM")
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] })
}

/** Its test fails if the page throws, breaks its Content-Security-Policy, or calls anyone but the daemon. */
export async function openPage(browser: Browser, link: string, options?: BrowserContextOptions): Promise<Page> {
  const context = await browser.newContext({ viewport: { width: 1440, height: 900 }, locale: "en-US", ...options })
  context.setDefaultTimeout(60_000)
  const page = await context.newPage()
  const faults: Array<string> = []
  page.on("pageerror", (error) => faults.push(String(error.stack)))
  page.on("console", (logged) => /Content.Security.Policy|Trusted/.test(logged.text()) && faults.push(logged.text()))
  page.on("request", (sent) => new URL(sent.url()).origin === new URL(link).origin || faults.push(sent.url()))
  onTestFinished(async () => {
    await context.close()
    expect(faults).toEqual([])
  })
  await page.goto(link)
  return page
}
