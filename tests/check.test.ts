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

test("a name in enabledTools that gives no tool is reported by check and by a run, unless a program brings it", async () => {
  const village = await withLuna({ enabledTools: ["gerp", "lookup", "f*", "judge_desk"] })
  const { json } = await village.cli("check", "--json")
  expect(json).toMatchObject({
    ok: true,
    warnings: [{ fix: "did you mean `grep`?" }, { message: "there is no tool `lookup`" }],
  })
  expect((await village.cli("check", "--strict")).code).toBe(2)
  expect(await village.cli("run", "hello")).toMatchObject({ code: 0, stderr: expect.stringContaining("`lookup`") })
  const lookup = `{ description: "Looks up", parameters: { type: "object" }, run: () => "found" }`
  const { stderr } = await village.library(`await (await openVillage(".", { tools: { lookup: ${lookup} } })).close()`)
  expect(stderr.match(/there is no tool `\w+`/g)).toEqual(["there is no tool `gerp`"])
})

test("a firstTool that a program may bring is no mistake", async () => {
  const village = await withLuna({ enabledTools: ["lookup"], firstTool: "lookup" })
  expect((await village.cli("check")).code).toBe(0)
})

test("check names the settings that a program cannot use", async () => {
  const village = await withLuna({ command: ["cat"], firstTool: "judge_desk" })
  const { warnings } = (await village.cli("check", "--json")).json
  expect(warnings.map(({ message }) => /^`(\w+)` does nothing for `luna`/.exec(message)?.[1])).toEqual([
    "connectedAgents",
    "firstTool",
  ])
})

test("a desktop workspace runs beside an unused provider that we lack, and check says what does nothing", async () => {
  const village = await makeVillage({ model: { googleSearch: true, xaiWebSearch: false, useTools: true } })
  const world = JSON.parse(village.read("world.json"))
  world.modelTemplates.push({ id: "grok", provider: "xai_responses", xaiWebSearch: true })
  village.write("world.json", world)
  expect((await village.cli("run", "hello")).stdout).toBe("luna answers\n")
  expect((await village.cli("doctor", "--live")).code).toBe(0)
  expect((await village.cli("check", "--json")).json).toMatchObject({
    ok: true,
    warnings: [{ message: "`googleSearch` does nothing in Village" }, { message: expect.stringContaining("`grok`") }],
  })

  world.modelTemplates[0].fallbacks = ["grok"]
  village.write("world.json", world)
  expect(await village.cli("check")).toMatchObject({ code: 2, stderr: expect.stringContaining("`xai_responses`") })
})
