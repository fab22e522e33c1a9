import * as fs from "node:fs"
import type { Page } from "playwright-core"
import { expect, test } from "vitest"
import { button, conversation, judges, openConsole, say, shows, textsOf } from "./support/browser.ts"
import { DESK, desk } from "./support/desk.ts"

const FILE = "judges/desk/judge.toml"

async function retype(page: Page, line: string, typed: string) {
  await page.locator(".cm-line", { hasText: line }).click()
  await page.keyboard.press("End")
  await page.keyboard.press("Shift+Home")
  await page.keyboard.type(typed)
}

test("a judge is edited, mended, tried and saved, and the next request's timeline follows its new rule", async () => {
  const { village, page } = await openConsole(desk())
  await judges(page).getByRole("link", { name: "Desk" }).click()
  expect(await page.getByRole("combobox", { name: "To" }).inputValue()).toBe("luna")

  await retype(page, 'to = ["ix"]', 'to = ["zarri"]')
  await shows(page, "did you mean zari?")
  await textsOf(page.locator(".cm-lintRange-error")).toEqual([expect.stringContaining("zarri")])
  expect(await button(page, "Save").isDisabled()).toBe(true)

  await retype(page, "zarri", 'to = ["zari"]')
  await shows(page, "No errors")
  await page.getByRole("textbox", { name: "Sample message" }).fill("I was charged twice")
  await button(page, "Try").click()
  await shows(page, "Rule 2 → Zari")
  await textsOf(page.locator(".odds")).toEqual(["billing0.85", "outage0.05", "both0.05", "other0.05", "true0.10"])
  expect([village.chats, village.read(FILE)]).toEqual([[], DESK])

  await button(page, "Save").click()
  await shows(page, "· Saved")
  expect(village.read(FILE)).toBe(DESK.replace('to = ["ix"]', 'to = ["zari"]'))

  await say(page, "Please look at my bill")
  await shows(conversation(page), "zari answers")
  await page.getByRole("link", { name: "Requests" }).click()
  await page.getByRole("link", { name: "Please look at my bill" }).click()
  await textsOf(page.locator(".step .who")).toEqual(["Request", "Luna", "Desk", "Zari"])
  await shows(page, "rule 2 → zari topic=billing(0.85) angry=0.10")
  await page.locator("summary", { hasText: "Zari" }).click()
  await shows(page, "[Judgment: Desk →")
})

test("a change on disk is followed, and is never saved over until the person has chosen to", async () => {
  const { village, page } = await openConsole(desk())
  const write = (text: string) => fs.writeFileSync(`${village.dir}/${FILE}`, text)
  await judges(page).getByRole("link", { name: "Desk" }).click()
  write(`# theirs\n${DESK}`)
  await retype(page, "# theirs", "# mine")

  // The daemon does not take a broken edit, so the page hears of this one only by trying to save.
  write("[half done")
  await page.keyboard.press("Control+s")
  await shows(page, "changed on disk")
  expect([village.read(FILE), await button(page, "Save").isDisabled()]).toEqual(["[half done", true])

  page.on("dialog", (leaving) => void leaving.accept())
  await page.reload()
  await shows(page, "# mine")
  await button(page, "Keep my text").click()
  await button(page, "Save").click()
  await shows(page, "· Saved")
  expect(village.read(FILE)).toBe(`# mine\n${DESK}`)

  await retype(page, "# mine", "# mine again")
  write(`# theirs again\n${DESK}`)
  await button(page, "Use the version on disk").click()
  await page.locator(".cm-line", { hasText: "# theirs again" }).waitFor()
})

test("the keyboard alone shows a judge's card, switches it off and opens it", async () => {
  const { village, page } = await openConsole(desk())
  await page.getByRole("link", { name: "Edit Desk" }).hover()
  await textsOf(page.getByRole("tooltip")).toEqual(["DeskActivetopicchoiceangrynoul4 rules"])
  await page.mouse.move(0, 0)
  await textsOf(page.getByRole("tooltip")).toEqual([])

  while ((await judges(page).locator("a:focus").count()) === 0) await page.keyboard.press("Tab")
  await shows(page.getByRole("tooltip"), "4 rules")
  await page.keyboard.press("Escape")
  await textsOf(page.getByRole("tooltip")).toEqual([])

  await page.keyboard.press("Tab")
  await page.keyboard.press("Space")
  await shows(judges(page), "Nobody can call it.")
  await textsOf(page.locator(".edges .derived")).toEqual([])
  expect(JSON.parse(village.read("world.json")).judges[0].enabled).toBe(false)

  await page.keyboard.press("Shift+Tab")
  await page.keyboard.press("Enter")
  await page.getByRole("textbox", { name: `Text of ${FILE}` }).waitFor()
})
