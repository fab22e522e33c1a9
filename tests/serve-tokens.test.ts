// People's tokens, and how any token is refused or taken back.
import { expect, test } from "vitest"
import { dotEnv, TOKENS, withCallers } from "./support/callers.ts"
import { until } from "./support/command.ts"
import { serve, TOKEN } from "./support/daemon.ts"
import { hang } from "./support/replies.ts"
import { makeVillage } from "./support/village.ts"

test("a person sees and settles their own items, with the conversation behind them, and nobody else's", async () => {
  const daemon = await serve(await makeVillage(withCallers()))
  const duty = daemon.as(TOKENS.duty)
  expect((await duty.call("/v1/me")).body).toEqual({ kind: "person", id: "duty", name: "duty", language: "en" })
  await daemon.ask("Earlier", { conversation: "c" })
  const [own] = (await daemon.ask("Refund?", { to: "duty", conversation: "c" })).waitingFor
  const [others] = (await daemon.ask("Raise?", { to: "boss" })).waitingFor

  expect((await duty.call("/v1/inbox")).body).toEqual({ items: [own], next: null })
  expect((await duty.call("/v1/inbox?to=boss")).status).toBe(403)
  for (const [route, body] of [[""], ["/attachments"], ["", { answer: "Yes" }]] as const) {
    const none = JSON.stringify(await duty.call(`/v1/inbox/none${route}`, body))
    expect(none).toContain("404")
    expect(JSON.stringify(await duty.call(`/v1/inbox/${others.id}${route}`, body))).toBe(
      none.replace("none", others.id),
    )
  }

  const thread = async () => (await duty.call(`/v1/inbox/${own.id}`)).body.thread.map(({ message }) => message)
  expect(await thread()).toContain("Earlier")
  for (const status of [200, 409])
    expect((await duty.call(`/v1/inbox/${own.id}`, { answer: "Yes" })).status).toBe(status)
  expect((await daemon.ended(own.request)).answer).toBe("Yes")
  await daemon.ask("Later", { conversation: "c" })
  expect(await thread()).toEqual(["Earlier", "Refund?"])
  expect((await daemon.call("/v1/inbox")).body.items).toEqual([others])
})

test.for([
  [{ shop: "fifteen-letters" }, "the token of the caller `shop` (SHOP_TOKEN) is under 16 characters"],
  [{ duty: "fifteen-letters" }, "the token of the person `duty` (DUTY_TOKEN) is under 16 characters"],
  [{ duty: TOKENS.shop }, "(SHOP_TOKEN) and the token of the person `duty` (DUTY_TOKEN) are the same"],
  [{ shop: TOKEN }, "(SHOP_TOKEN) and the daemon's own token are the same"],
] as const)("a daemon does not start with %j", async ([tokens, problem]) => {
  const files = { ".env": dotEnv({ ...TOKENS, ...tokens }) }
  const village = await makeVillage(withCallers({ files, env: { VILLAGE_TOKEN: TOKEN } }))
  for (const command of [["serve", "--port", "0"], ["check"]]) {
    const { code, stderr } = await village.cli(...command)
    expect(code).toBe(2)
    expect(stderr).toContain(problem)
    expect(stderr).not.toContain(Object.values(tokens)[0])
  }
})

test("an edit of .env changes a token at once, and one that is refused lets nobody in", async () => {
  const village = await makeVillage(withCallers())
  const daemon = await serve(village)
  const holderOf = async (token: string) => (await daemon.as(token).call("/v1/me")).body.id
  expect(await holderOf(TOKENS.shop)).toBe("shop")
  village.write(".env", dotEnv({ shop: "sixteen--letters", blog: "short", duty: TOKENS.duty, boss: TOKENS.duty }))
  for (const token of [...Object.values(TOKENS), "short"]) expect(await holderOf(token)).toBeUndefined()
  expect(await holderOf("sixteen--letters")).toBe("shop")
  await until(() => /BLOG_TOKEN\) is under 16[^]*are the same/.test(daemon.output.stderr))
})

test("an edit takes a token back even if it leaves a mistake in the file", async () => {
  const village = await makeVillage(withCallers({ servants: { luna: { connectedAgents: ["duty"] } } }))
  const daemon = await serve(village)
  village.write("world.json", { ...JSON.parse(village.read("world.json")), people: [] })
  village.write(".env", `# ${dotEnv(TOKENS).replace("\n", "\nnot a variable\n")}`)
  const statusOf = async (token: string) => (await daemon.as(token).call("/v1/me")).status
  expect(await Promise.all([TOKENS.shop, TOKENS.duty, TOKENS.blog].map(statusOf))).toEqual([401, 401, 200])
})

test("no servant's command gets a token or a signing secret, even one that its env lists", async () => {
  const env = ["VILLAGE_TOKEN", "SHOP_TOKEN", "DUTY_TOKEN", "NOTICE_SECRET", "HOOK_SECRET", "ITS_KEY"]
  const variables = { SHOP_TOKEN: TOKENS.shop, NOTICE_SECRET: `whsec_${"A".repeat(32)}`, ITS_KEY: "its-own" }
  const village = await makeVillage(
    withCallers({
      servants: { bot: { command: ["env"], sandbox: false, env } },
      world: { notify: [{ url: "http://127.0.0.1:1/", secretEnv: "NOTICE_SECRET", person: "duty", on: ["waiting"] }] },
      files: { "hooks.json": [{ id: "in", to: "bot", verify: "token", secretEnv: "HOOK_SECRET", message: "Hi" }] },
      env: { ...variables, HOOK_SECRET: "hook-0123456789abcdef" },
    }),
  )
  const { answer } = await (await serve(village)).as(TOKENS.shop).ask("Hi")
  expect(env.filter((name) => answer.includes(name))).toEqual(["ITS_KEY"])
  expect((await village.cli("check")).stderr).toContain("`bot` lists HOOK_SECRET in `env`, but no command is given")
})

test("a caller that is removed is out at once, of its streams and its waits too", async () => {
  const { promise: answer, resolve } = Promise.withResolvers<string>()
  const luna = { script: ({ message }) => (message === "Slow" ? hang() : answer) }
  const village = await makeVillage(withCallers({ servants: { luna } }))
  const daemon = await serve(village)
  const shop = daemon.as(TOKENS.shop)
  const [slow, quick] = [await shop.submit("Slow"), await shop.submit("Quick", { stream: true })]
  const streams = await Promise.all([slow, quick].map((request) => shop.fetch(`/v1/requests/${request}/events`)))
  const waits = ["Slow", "Quick"].map((message) => shop.call("/v1/requests", { message, wait: true }))
  await until(() => village.chats.length === 4)

  village.write("world.json", { ...JSON.parse(village.read("world.json")), callers: [], people: [] })
  resolve("Too late")
  for (const token of [TOKENS.shop, TOKENS.duty]) expect((await daemon.as(token).call("/v1/me")).status).toBe(401)
  for (const stream of streams) {
    const text = await stream.text()
    expect(text).toMatch(/event: error\ndata: .*invalid_api_key.*\n\n$/)
    expect(text).not.toContain("Too late")
  }
  for (const wait of waits) expect((await wait).status).toBe(401)
  expect((await daemon.ended(quick)).answer).toBe("Too late")
})

test.for([
  [{ callers: [{ id: "shop", tokenEnv: "T", to: ["lunna"] }] }, "did you mean `luna`"],
  [{ callers: [{ id: "shop" }] }, "tokenEnv"],
  [{ callers: ["A", "B"].map((tokenEnv) => ({ id: "shop", tokenEnv })) }, "taken by another caller"],
  [{ callers: [{ id: "shop", tokenEnv: TOKENS.shop }] }, "seems to hold a key"],
] as const)("check explains %j", async ([world, problem]) => {
  const { code, stderr } = await (await makeVillage({ world })).cli("check")
  expect(code).toBe(2)
  expect(stderr).toContain(problem)
  expect(stderr).not.toContain(TOKENS.shop)
})
