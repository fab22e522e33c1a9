import { expect, test } from "vitest"
import { desk } from "./support/desk.ts"
import { makeVillage, type TestVillage } from "./support/village.ts"

const keysSeen = ({ chats, decisions }: TestVillage) =>
  [...chats, ...decisions].map((call) => call.headers.authorization)

test("the usual keys never reach a host that only the workspace names", async () => {
  const env = { TYPESAFE_BASE_URL: undefined, OPENAI_API_KEY: "usual" }
  const village = await makeVillage(desk({ env }))
  village.write("world.json", { ...JSON.parse(village.read("world.json")), decisionModel: { baseUrl: village.url } })
  expect((await village.cli("run", "--to", "desk", "Hi")).stdout).toBe("ix answers\n")
  expect(keysSeen(village)).toEqual([undefined, undefined])
})

test("a key named by `apiKeyEnv` comes from .env, and goes to its own model alone", async () => {
  const village = await makeVillage(desk({ model: { apiKeyEnv: "MY_KEY" }, files: { ".env": "MY_KEY=mine\r\n" } }))
  await village.cli("run", "--to", "desk", "Hi")
  expect(keysSeen(village)).toEqual(["Bearer mine", "Bearer decision-key"])
})

test("a base URL from .env gets the key in .env, and never the process's", async () => {
  const village = await makeVillage({ model: { baseUrl: null }, env: { OPENAI_API_KEY: "from-process" } })
  village.write(".env", `OPENAI_BASE_URL=${village.url}/v1\n`)
  await village.cli("run", "Hi")
  village.write(".env", `${village.read(".env")}OPENAI_API_KEY=from-file\n`)
  await village.cli("run", "Hi")
  expect(keysSeen(village)).toEqual([undefined, "Bearer from-file"])
})

test("a missing key exits 2 and is named", async () => {
  const village = await makeVillage({ model: { apiKeyEnv: "MY_KEY" } })
  const { code, stderr } = await village.cli("run", "Hi")
  expect([code, village.chats]).toEqual([2, []])
  expect(stderr).toContain("MY_KEY is not set")
})

test("`auto` takes the service that the variables name, and says so", async () => {
  const village = await makeVillage(
    desk({ model: { provider: "auto" }, world: { decisionModel: { provider: "auto" } } }),
  )
  const env = { OPENAI_BASE_URL: `${village.url}/v1`, OPENAI_MODEL: "big", OPENAI_API_KEY: "usual" }
  const { stdout, stderr } = await village.start(["run", "--to", "desk", "Hi"], { env }).done
  expect(stdout).toBe("big answers\n")
  expect(stderr).toMatch(/^auto: chat by big .*\nauto: decisions by Jev .*\n$/)
  expect(keysSeen(village)).toEqual(["Bearer usual", "Bearer decision-key"])
})

test("`auto` with no variables says that it is local, and which variables change that", async () => {
  const village = await makeVillage({ model: { provider: "auto", model: null } })
  const { stderr } = await village.cli("chat")
  expect(stderr).toMatch(/small embedded model[^]*OPENAI_API_KEY[^]*Ollama.*OPENAI_BASE_URL/)
})
