import { expect, test } from "vitest"
import { desk } from "./support/desk.ts"
import { choice, respond } from "./support/replies.ts"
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
