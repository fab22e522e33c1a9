import { expect, test } from "vitest"
import { TOKENS, withCallers } from "./support/callers.ts"
import { serve } from "./support/daemon.ts"
import { desk, deskAnswers } from "./support/desk.ts"
import { rules } from "./support/flows.ts"
import { journalOf } from "./support/journal.ts"
import { hang, passOn, respond } from "./support/replies.ts"
import { makeVillage } from "./support/village.ts"

const PADDING = "word ".repeat(100)

test("requests are found by their text, status, member, route, caller and customer", async () => {
  const village = await makeVillage(
    withCallers(
      desk({
        servants: {
          ix: { script: () => "Refunded." },
          zari: { script: () => `${PADDING}Rebooted.` },
          stuck: { script: hang },
          broken: { script: () => respond(401) },
        },
        decide: ({ state }) =>
          deskAnswers(
            /down/.test(String(state.message)) ? "outage" : "billing",
            /!/.test(String(state.message)) ? 0.9 : 0.1,
          ),
        world: { reception: "desk" },
      }),
    ),
  )
  const daemon = await serve(village)
  const ids = {
    bill: (await daemon.ask('50% off "C:\\見積"', { customer: "ann" })).request,
    down: (await daemon.as(TOKENS.shop).ask(`${PADDING}Printer down`, { customer: "ann" })).request,
    angry: (await daemon.ask("500 off!")).request,
    failed: (await daemon.ask("ix and zari", { to: "broken" })).request,
    asked: (await daemon.ask("Hello", { to: "duty" })).request,
    stuck: await daemon.submit("Hello", { to: "stuck" }),
  }
  async function found(search: Record<string, string>): Promise<string> {
    const { requests } = (await daemon.call(`/v1/requests?${new URLSearchParams(search)}`)).body
    return requests.map(({ request }) => Object.keys(ids).find((name) => ids[name] === request)).join()
  }
  const expected: Array<[Record<string, string>, string]> = [
    [{ q: "50% OFF" }, "bill"],
    [{ q: '"C:\\見積' }, "bill"],
    [{ q: "refunded" }, "bill"],
    [{ q: "printer" }, "down"],
    [{ q: "rebooted" }, "down"],
    [{ q: "customer" }, ""],
    [{ status: "answered" }, "angry,down,bill"],
    [{ status: "returned" }, "angry"],
    [{ status: "failed" }, "failed"],
    [{ status: "running" }, "stuck,asked"],
    [{ status: "waiting" }, "asked"],
    [{ member: "ix" }, "bill"],
    [{ member: "stuck" }, "stuck"],
    [{ route: "desk" }, "angry,down,bill"],
    [{ route: "desk/zari" }, "down"],
    [{ route: "desk/routed" }, "down,bill"],
    [{ route: "desk/returned" }, "angry"],
    [{ caller: "shop" }, "down"],
    [{ customer: "ann" }, "bill"],
    [{ caller: "shop", customer: "ann" }, "down"],
    [{ q: "off", member: "ix", status: "answered" }, "bill"],
  ]
  for (const [search, names] of expected) expect.soft(await found(search), JSON.stringify(search)).toBe(names)
  expect((await daemon.call("/v1/requests?status=done")).status).toBe(400)
})

test("a text is found wherever it lies among thousands of requests, and only once", async () => {
  const village = await makeVillage({ servants: { luna: { script: () => "Yes." } } })
  const daemon = await serve(village)
  const { request } = await daemon.ask("hay")
  const needles = [1, 2001, 2002, 7001, 7002, 12_000]
  journalOf.execute(
    village,
    `WITH RECURSIVE copies (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM copies WHERE i < 12000)
     INSERT INTO requests (id, conversation, created, origin, owner, workspace, result, submitted)
     SELECT id || (100000 + i), conversation, created, origin, owner, workspace, result,
       CASE WHEN i IN (${needles.join()}) THEN replace(submitted, 'hay', 'needle ' || i) ELSE submitted END
     FROM requests, copies WHERE id = '${request}'`,
  )
  const found: Array<string> = []
  for (let before = ""; before !== undefined;) {
    const { requests, next } = (await daemon.call(`/v1/requests?q=needle&before=${before}`)).body
    found.push(...requests.map(({ message }) => message))
    before = next
  }
  expect(found).toEqual(needles.toReversed().map((at) => `needle ${at}`))
})

test("a member finds the requests that it was asked in, and a route those that still wait", async () => {
  const daemon = await serve(
    await makeVillage({
      servants: {
        luna: { connectedAgents: ["ix"], script: passOn("ask_ix", { message: "Look" }) },
        ix: { script: () => respond(400) },
        mo: {},
      },
      judges: { desk: rules({ to: ["duty"] }) },
      world: { people: [{ id: "duty" }] },
    }),
  )
  for (const to of ["luna", "mo", "desk"]) await daemon.ask(`for ${to}`, { to, conversation: "room" })
  const found = async (search: string) =>
    (await daemon.call(`/v1/requests?${search}`)).body.requests.map(({ message }) => message)
  for (const search of ["member=ix", "status=partial"]) expect(await found(search)).toEqual(["for luna"])
  for (const search of ["member=duty", "route=desk/duty"]) expect(await found(search)).toEqual(["for desk"])
  for (const search of ["member=dut", "route=desk/ix"]) expect(await found(search)).toEqual([])
})

test("each conversation is listed once with its latest exchange, and its requests page back to the first", async () => {
  const daemon = await serve(await makeVillage({ servants: { luna: { script: () => "Yes." } } }))
  const lone: Array<string> = []
  for (let turn = 0; turn < 32; turn++) {
    lone.push((await daemon.ask("alone")).request)
    await daemon.ask(`turn ${turn}`, { conversation: "long" })
  }
  await daemon.ask("back again", { conversation: lone[0] })
  async function allOf(route: string, key: string) {
    const first = (await daemon.call(route)).body
    const second = (await daemon.call(`${route}&before=${first.next}`)).body
    expect(second.next).toBeUndefined()
    return [...first[key], ...second[key]]
  }

  const conversations = await allOf("/v1/conversations?", "conversations")
  expect(conversations.map(({ conversation }) => conversation)).toEqual([lone[0], "long", ...lone.slice(1).reverse()])
  expect(conversations[1]).toMatchObject({ requests: 32, latest: { message: "turn 31", answer: "Yes.", from: "luna" } })
  const requests = await allOf("/v1/requests?conversation=long", "requests")
  expect(requests.map(({ message }) => message)).toEqual(lone.map((_, turn) => `turn ${turn}`).reverse())
})
