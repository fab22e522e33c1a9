import { expect, test } from "vitest"
import { until } from "./support/command.ts"
import { serve } from "./support/daemon.ts"
import { SECRET, startReceiver } from "./support/hooks.ts"
import { callTool } from "./support/replies.ts"
import { makeVillage, type VillageSpec } from "./support/village.ts"

const SHOP_TOKEN = "the-token-of-the-shop"

const villageWith = (notify: Array<object>, spec: VillageSpec = {}) =>
  makeVillage({ ...spec, world: { notify, ...spec.world }, env: { HOOK_SECRET: SECRET, SHOP_TOKEN } })

const noticeChecks = async (village) =>
  (await village.cli("doctor", "--json")).json.checks.filter(({ subject }) => subject.startsWith("notices"))

const editWorld = (village, keys: object) =>
  village.write("world.json", { ...JSON.parse(village.read("world.json")), ...keys })

test("each receiver is told once of what it asked for and may see", async () => {
  const [all, ends, shop, ann, bob] = await Promise.all(Array.from({ length: 5 }, () => startReceiver()))
  const replies = [callTool("ask_ann", { message: "INNER note" }), callTool("ask_user", { question: "Which one?" })]
  const village = await villageWith(
    [
      all.entry,
      { ...ends.entry, on: ["ended"] },
      { ...shop.entry, caller: "shop" },
      { ...ann.entry, person: "ann" },
      { ...bob.entry, person: "bob" },
    ],
    {
      servants: {
        luna: {
          script: ({ body }) => replies[body.messages.filter(({ role }) => role === "tool").length] ?? "done",
          connectedAgents: ["ann"],
          enabledTools: ["ask_user"],
        },
        ix: {},
      },
      world: { people: [{ id: "ann" }, { id: "bob" }], callers: [{ id: "shop", tokenEnv: "SHOP_TOKEN" }] },
    },
  )
  const daemon = await serve(village)
  const owners = await daemon.ask("mine", { to: "ix" })
  const asShop = { authorization: `Bearer ${SHOP_TOKEN}` }
  const { request } = (await daemon.call("/v1/requests", { message: "go", conversation: "c" }, asShop)).body
  for (const count of [2, 3]) {
    await until(() => all.notices.length === count)
    const { id } = all.notices.findLast(({ type }) => type === "request.waiting")!.data
    expect((await daemon.call(`/v1/inbox/${id}`, { answer: "that" })).status).toBeLessThan(300)
  }
  await until(
    async () => all.notices.length === 4 && (await noticeChecks(village)).every(({ status }) => status === "ok"),
  )

  const about = ({ notices }) => notices.filter(({ data }) => data.request === request)
  const forAnn = { type: "request.waiting", data: { request, kind: "message", to: "ann" } }
  const question = { type: "request.waiting", data: { request, kind: "question", text: "Which one?" } }
  const ended = { type: "request.ended", data: { request, status: "answered", answer: "done" } }
  expect(all.notices.find(({ data }) => data.request === owners.request)?.data).toEqual(owners)
  expect(about(all)).toMatchObject([forAnn, question, ended])
  expect(ends.notices.map(({ type }) => type)).toEqual(["request.ended", "request.ended"])
  expect(ann.notices).toMatchObject([{ data: { text: expect.stringContaining("INNER note") } }])
  expect(bob.notices).toEqual([])
  expect(about(shop).toSorted((a, b) => a.timestamp.localeCompare(b.timestamp))).toMatchObject([
    forAnn,
    question,
    ended,
  ])
  expect(shop.notices.map(({ data }) => data.conversation)).toEqual(["c", "c", "c"])
  expect(JSON.stringify(shop.notices)).not.toContain("INNER")
})

test("a command's notice waits for a daemon, outlasts a kill, follows no redirect, and goes to a corrected address", async () => {
  const [elsewhere, right] = [await startReceiver(), await startReceiver()]
  const wrong = await startReceiver(
    (_, response) => void response.writeHead(307, { location: elsewhere.entry.url }).end(),
  )
  const village = await villageWith([wrong.entry])
  const { request } = (await village.cli("run", "--json", "hello")).json
  expect(await noticeChecks(village)).toMatchObject([
    { status: "warning", summary: "1 undelivered", details: [expect.stringContaining("not yet tried")] },
  ])

  const first = await serve(village)
  await until(() => wrong.notices.length >= 2)
  first.child.kill("SIGKILL")
  await first.done
  expect((await village.cli("doctor")).stdout).toMatch(new RegExp(`1 to be tried again after HTTP 307.*${request}`))

  editWorld(village, { notify: [right.entry] })
  const second = await serve(village, ["--log"])
  await until(() => second.output.stderr.includes("outcome=delivered"))
  expect([right.notices, elsewhere.notices]).toEqual([[wrong.notices[0]], []])
  expect(await noticeChecks(village)).toMatchObject([{ status: "ok" }])
  expect(first.output.stderr + second.output.stderr).not.toContain(SECRET.slice(6))
})

test("a receiver that hangs holds up no request, no other receiver and no shutdown, and the next daemon tries again", async () => {
  let hangs = true
  const [slow, quick] = [await startReceiver(() => (hangs ? undefined : 200)), await startReceiver()]
  const village = await villageWith([slow.entry, quick.entry])
  const daemon = await serve(village, ["--grace", "600"])
  const results = await Promise.all(Array.from({ length: 40 }, (_, n) => daemon.ask(`message ${n}`)))
  await until(() => quick.notices.length === 40 && slow.notices.length > 0)
  daemon.child.kill("SIGTERM")
  // No attempt has had to time out for any of this.
  expect((await daemon.done).stderr).not.toContain("no answer")

  hangs = false
  slow.notices.length = 0
  await serve(village)
  await until(() => slow.notices.length === 40)
  expect(new Set(slow.notices.map(({ data }) => data.request))).toEqual(new Set(results.map(({ request }) => request)))
})

test("a receiver that is taken out hears no more, and the one that is left gets nothing of its", async () => {
  const [gone, kept] = [await startReceiver(), await startReceiver()]
  const ends = { ...kept.entry, on: ["ended"] }
  const village = await villageWith([gone.entry, ends], { world: { people: [{ id: "ann" }] } })
  await village.cli("run", "--to", "ann", "hello")
  const { request } = (await village.cli("run", "--json", "hello")).json
  editWorld(village, { notify: [ends] })
  const daemon = await serve(village)
  await until(() => kept.notices.length)
  const last = await daemon.ask("hello")
  await until(() => kept.notices.length >= 2)
  expect([gone.notices, kept.notices.map(({ data }) => data.request)]).toEqual([[], [request, last.request]])
})

test("a notice is deleted with its request", async () => {
  const village = await villageWith([(await startReceiver()).entry])
  await village.cli("run", "--conversation", "c", "hello")
  expect(await noticeChecks(village)).toMatchObject([{ summary: "1 undelivered" }])
  expect((await village.cli("conversation", "rm", "c")).code).toBe(0)
  expect(await noticeChecks(village)).toMatchObject([{ status: "ok" }])
})

test("a receiver that is added while a request waits hears of its end, even by a cancel from a command", async () => {
  const receiver = await startReceiver()
  const village = await villageWith([], { world: { people: [{ id: "ann" }] } })
  const { request } = (await village.cli("run", "--json", "--to", "ann", "hello")).json
  editWorld(village, { notify: [{ ...receiver.entry, on: ["ended"] }] })
  await village.cli("cancel", request)
  await serve(village)
  await until(() => receiver.notices.length)
  expect(receiver.notices).toMatchObject([{ data: { request, status: "cancelled" } }])
})

test.each([
  [{ url: "ftp://example.com" }, "http://"],
  [{ secretEnv: undefined }, "secretEnv"],
  [{ secretEnv: SECRET }, "seems to hold a key"],
  [{ on: ["started"] }, "ended"],
  [{ caller: "shop" }, "there is no caller `shop`"],
  [{ person: "anne" }, "did you mean `ann`?"],
  [{ person: "ann", on: ["ended"] }, "only of what waits"],
])("`notify` with %j fails `check`, which says %j", async (keys, message) => {
  const entry = { url: "https://example.com/notices", secretEnv: "HOOK_SECRET", ...keys }
  const { code, stderr } = await (await villageWith([entry], { world: { people: [{ id: "ann" }] } })).cli("check")
  expect([code, stderr]).toEqual([2, expect.stringContaining(message)])
  expect(stderr).not.toContain(SECRET)
})
