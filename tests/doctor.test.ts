import { expect, test } from "vitest"
import { desk } from "./support/desk.ts"
import { choice, passOn, respond } from "./support/replies.ts"
import { makeVillage } from "./support/village.ts"

test("doctor says where each key would go, without showing it or calling anything", async () => {
  const village = await makeVillage(desk({ model: { apiKeyEnv: "MY_KEY" }, env: { MY_KEY: "secret" } }))
  const { code, stdout } = await village.cli("doctor")
  expect([code, village.chats, village.decisions]).toEqual([0, [], []])
  expect(stdout).toContain(village.url)
  expect(stdout).toMatch(/MY_KEY[^]*TYPESAFE_API_KEY/)
  expect(stdout).not.toMatch(/secret|decision-key/)
})

test("a key that a servant needs and lacks is a problem, with its fix", async () => {
  const { code, json } = await (await makeVillage({ model: { apiKeyEnv: "MY_KEY" } })).cli("doctor", "--json")
  expect([code, json.ok]).toEqual([2, false])
  expect(json.checks).toContainEqual(
    expect.objectContaining({
      status: "problem",
      summary: "MY_KEY is not set",
      details: [expect.stringContaining(".env")],
    }),
  )
})

test("--live calls each model once, and names the one that fails", async () => {
  const decide = () => ({ kind: choice({ greeting: 0.9, other: 0.1 }) })
  const village = await makeVillage({ servants: { luna: {}, ix: { script: () => respond(401) } }, decide })
  const { code, stdout } = await village.cli("doctor", "--live")
  expect([code, village.chats.length, village.decisions.length]).toEqual([1, 2, 1])
  expect(stdout).toMatch(/✓ model `luna`: answered.*\n✗ model `ix`.*\n✓ the decision model: answered/)
})

test("--live sends what a turn would begin with, once for each set of tools, and runs no tool", async () => {
  const village = await makeVillage({
    servants: {
      luna: { connectedAgents: ["ix"], firstTool: "ask_ix", script: passOn("ask_ix", { message: "Help" }) },
      ix: { modelTemplateId: "luna" },
      zari: { modelTemplateId: "luna" },
    },
  })
  expect((await village.cli("doctor", "--live")).code).toBe(0)
  const [first, ...others] = village.chatsOf("luna")
  expect(others).toHaveLength(1)

  await village.cli("run", "Hello.")
  const { messages, ...settings } = village.chatsOf("luna")[2].body
  expect(first.body).toEqual({ ...settings, messages: [messages[0], { role: "user", content: "Hello." }] })
})

test("--live fails for a fallback that takes no tools, and says for whom", async () => {
  const refusal = respond(400, { error: { message: "gemma3 does not support tools" } })
  const village = await makeVillage({
    servants: { luna: { connectedAgents: ["ix"] }, ix: { script: ({ tools }) => (tools.length > 0 ? refusal : "Hi") } },
  })
  const world = JSON.parse(village.read("world.json"))
  world.modelTemplates[0].fallbacks = ["ix"]
  village.write("world.json", world)
  const { code, stdout } = await village.cli("doctor", "--live")
  expect(stdout).toMatch(/✗ model `ix`: for luna: .*"gemma3 does not support tools".*`useTools`/)
  expect(code).toBe(1)
})

test.each([
  ["spends its cap on reasoning", { servants: { luna: { script: () => ({ finish: "length" }) } } }, "maxOutputTokens"],
  ["has no room for the prompt", { model: { contextLength: 10 } }, "contextLength"],
])("--live fails for a model that %s", async (_, spec, setting) => {
  const { code, stdout } = await (await makeVillage(spec)).cli("doctor", "--live")
  expect([code, stdout]).toEqual([1, expect.stringMatching(`✗ model .luna.: for luna: .*${setting}`)])
})

test("--live fails a local decision model only where it would have to serve a gate or a review", async () => {
  const decisionModel = { provider: "local" }
  const unused = await makeVillage({ world: { decisionModel } })
  expect((await unused.cli("doctor", "--live")).code).toBe(0)
  const reviewing = await makeVillage({ world: { decisionModel, answerReview: { mode: "auto" } } })
  expect((await reviewing.cli("doctor", "--live")).stdout).toMatch(/✗ the decision model: .*serves only judges/)
})
