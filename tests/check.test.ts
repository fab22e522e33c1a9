import { expect, test } from "vitest"
import { DESK, desk } from "./support/desk.ts"
import { makeVillage } from "./support/village.ts"

test("check shows each judge's status and calls nothing", async () => {
  const village = await makeVillage(desk())
  const { code, stdout } = await village.cli("check")
  expect(code).toBe(0)
  expect(stdout).toMatch(/desk +Desk +active/)
  expect([village.chats, village.decisions, village.exists(".village")]).toEqual([[], [], false])
})

test("check names the place of a judge's mistake and exits 2", async () => {
  const village = await makeVillage(desk({ judges: { desk: DESK.replace("== outage", "== outge") } }))
  const { code, json } = await village.cli("check", "--json")
  expect(code).toBe(2)
  expect(json).toMatchObject({
    ok: false,
    judges: [{ id: "desk", status: "invalid" }],
    problems: [{ path: "judges/desk/judge.toml", place: { line: 22 }, fix: "did you mean `outage`?" }],
  })
})

test("a missing key is a warning, so a workspace can be checked where its keys are not", async () => {
  const village = await makeVillage({ model: { apiKeyEnv: "MY_KEY" } })
  const { code, stderr } = await village.cli("check")
  expect(code).toBe(0)
  expect(stderr).toContain("MY_KEY is not set")
})
