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

const withLuna = (keys) => makeVillage(desk({ servants: { luna: { connectedAgents: ["desk"], ...keys } } }))

test("a misspelt firstTool is named by check, and no model runs without it", async () => {
  const village = await withLuna({ firstTool: "judge_dsek", enabledTools: ["*"] })
  const checked = await village.cli("check")
  expect(checked.code).toBe(2)
  expect(checked.stderr).toMatch(/world\.json:\d+:\d+: `luna` has no tool `judge_dsek`.*did you mean `judge_desk`/s)
  const run = await village.cli("run", "--to", "luna", "hello")
  expect([run.code, village.chats]).toEqual([1, []])
  expect(run.stderr).toContain("did you mean `judge_desk`")
})

test.each(["disable", "rm"])("after `judge %s`, a servant that began with that judge still works", async (change) => {
  const village = await withLuna({ firstTool: "judge_desk" })
  await village.cli("judge", change, "desk")
  expect((await village.cli("check")).code).toBe(0)
  expect((await village.cli("run", "--to", "luna", "hello")).code).toBe(0)
})

test("a near miss in enabledTools is a warning, and a program's own tool is none", async () => {
  const village = await withLuna({ enabledTools: ["gerp", "lookup", "f*"], firstTool: "lookup" })
  const { json } = await village.cli("check", "--json")
  expect(json).toMatchObject({ ok: true })
  expect(json.warnings.filter(({ path }) => path === "world.json")).toMatchObject([{ fix: "did you mean `grep`?" }])
})
