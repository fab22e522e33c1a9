import * as fs from "node:fs"
import { EventSourceParserStream } from "eventsource-parser/stream"
import { describe, expect, test } from "vitest"
import { until } from "./support/command.ts"
import { AGEING, letAnHourPass, serve, type TestDaemon, TOKEN } from "./support/daemon.ts"
import { DESK, desk, deskAnswers } from "./support/desk.ts"
import { withoutHub } from "./support/learning.ts"
import { hang } from "./support/replies.ts"
import { makeVillage } from "./support/village.ts"

const FILE = "judges/desk/judge.toml"

async function send(daemon: TestDaemon, method: string, route: string, body: object) {
  const response = await daemon.fetch(route, body, { method })
  return { status: response.status, body: await response.json() }
}

/** Follows the activity until it is as wanted. */
async function activityWhen(daemon: TestDaemon, holds: (activity) => unknown) {
  const { body } = await daemon.fetch("/v1/activity")
  for await (const { data } of body!.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream()))
    if (holds(JSON.parse(data))) return JSON.parse(data)
}

describe("the page", () => {
  test("needs no token, is held to its own files, and is the only thing served from disk", async () => {
    const { url } = await serve(await makeVillage())
    const page = await fetch(url)
    expect(page.headers.get("content-security-policy")).toContain("default-src 'none'")
    for (const [, file] of (await page.text()).matchAll(/(?:href|src)="(.+?)"/g))
      expect((await fetch(`${url}/${file}`)).status, file).toBe(200)
    for (const name of ["..%2Fcli.js", "missing.js", "index.constructor"])
      expect((await fetch(`${url}/console/${name}`)).status, name).toBe(404)
  })

  test("a link in a log signs in without the token, at that daemon alone, and never from another machine", async () => {
    const village = await makeVillage()
    const own = await serve(village, [], { env: { VILLAGE_TOKEN: undefined } })
    const [given, proxied] = [await serve(village), await serve(village, ["--allow-host", "village.example"])]
    const linkOf = ({ output }) => until(() => /Console: (\S+)\n/.exec(output.stderr)?.[1])
    const passOf = async (daemon) => (await linkOf(daemon)).replace(`${daemon.url}/#token=`, "")
    const statusAt = async ({ call }, pass) =>
      (await call("/v1/village", undefined, { authorization: `Bearer ${pass}` })).status
    for (const daemon of [own, given]) expect(await statusAt(daemon, await passOf(daemon))).toBe(200)
    expect(await statusAt(given, await passOf(own))).toBe(401)
    expect(own.output.stderr).not.toContain(village.read(".village/token").trim())
    expect(given.output.stderr).not.toContain(TOKEN)
    expect(await linkOf(proxied)).toBe(`${proxied.url}/`)
  })

  test("a stream that was opened with a pass ends when the pass does", async () => {
    const daemon = await serve(await makeVillage(), [], { env: AGEING })
    const pass = await until(() => /#token=(\S+)\n/.exec(daemon.output.stderr)?.[1])
    const stream = await daemon.as(pass).fetch("/v1/activity")
    letAnHourPass(daemon)
    expect(await stream.text()).toMatch(/event: error\ndata: .*invalid_api_key.*\n\n$/)
  })
})

describe("the village", () => {
  test("each judge comes with its status and why, and only an active one has edges", async () => {
    const judges = { desk: DESK, lost: DESK.replaceAll('"zari"', '"gone"'), broken: "[questions" }
    const daemon = await serve(await makeVillage(desk({ judges })))
    expect((await daemon.call("/v1/village")).body).toMatchObject({
      reception: "luna",
      servants: [{ id: "luna" }, { id: "ix" }, { id: "zari" }],
      judges: [
        { status: "active", outline: { questions: [{ name: "topic", type: "choice" }, { type: "noul" }], rules: 4 } },
        { status: "missing_targets", missingTargets: ["gone"] },
        { status: "invalid", problem: { place: { line: 1 } } },
      ],
    })
    const edges = async () => (await daemon.call("/v1/map")).body.edges.map(({ from, to }) => `${from}>${to}`)
    expect(await edges()).toEqual(["luna>desk", "desk>ix", "desk>zari"])
    expect((await send(daemon, "PATCH", "/v1/judges/desk", { enabled: false })).body.status).toBe("disabled")
    expect(await edges()).toEqual(["luna>desk"])
  })

  test("a servant whose model cannot be called says why", async () => {
    const daemon = await serve(await makeVillage({ model: { apiKeyEnv: "NO_SUCH_KEY" } }))
    expect((await daemon.call("/v1/village")).body.servants[0].problem.message).toContain("NO_SUCH_KEY")
  })

  test("the activity shows a judge that is deciding, before any servant has the message", async () => {
    const village = await makeVillage(desk({ decide: hang, world: { reception: "desk" } }))
    const daemon = await serve(village)
    const command = village.start(["run", "hi"])
    expect((await activityWhen(daemon, (now) => now.working.length > 0)).working).toMatchObject([{ id: "desk" }])
    expect((await village.cli("trace")).stdout).toMatch(/◆ desk.*deciding/)
    command.child.kill("SIGKILL")
  })

  test("the activity shows who works for whom in any process, for as long as that process lives", async () => {
    const village = await makeVillage(desk({ servants: { ix: { script: hang } } }))
    const daemon = await serve(village)
    const command = village.start(["run", "hi"])
    const { working, running } = await activityWhen(daemon, (now) => now.working.length === 3)
    const [request] = running
    expect(working).toEqual([
      { request, id: "luna" },
      { request, id: "desk", from: "luna" },
      { request, id: "ix", from: "desk" },
    ])
    command.child.kill("SIGKILL")
    expect(await activityWhen(daemon, (now) => now.running.length === 0)).toMatchObject({
      working: [],
      latest: request,
    })
  })
})

describe("a judge", () => {
  test("is named by a listed id, and never by a path", async () => {
    const village = await makeVillage(desk({ files: { "judges/unlisted/judge.toml": DESK } }))
    const daemon = await serve(village)
    for (const id of ["unlisted", "luna", "..%2Fagents", "desk%2F..%2Fdesk", "constructor"]) {
      const route = `/v1/judges/${id}`
      const answers = await Promise.all([
        daemon.call(route),
        daemon.call(`${route}/check`, { text: DESK }),
        daemon.call(`${route}/try`, { message: "hi" }),
        send(daemon, "PUT", route, { text: DESK, digest: "" }),
        send(daemon, "PATCH", route, { enabled: true }),
      ])
      expect(
        answers.map(({ status }) => status),
        id,
      ).toEqual([404, 404, 404, 404, 404])
    }
  })

  test("is saved only if it is valid and the file is still the one that was read", async () => {
    const village = await makeVillage(desk())
    const daemon = await serve(village)
    const { digest } = (await daemon.call("/v1/judges/desk")).body
    const save = (text: string) => send(daemon, "PUT", "/v1/judges/desk", { text, digest })

    for (const text of [DESK.replace("== billing", "== biling"), DESK.replace('["ix"]', '["ixx"]')]) {
      const { problems } = (await daemon.call("/v1/judges/desk/check", { text })).body
      expect(problems).toMatchObject([{ path: FILE, fix: expect.stringContaining("did you mean") }])
      expect(await save(text)).toMatchObject({ status: 400, body: { error: { problems } } })
    }
    expect((await send(daemon, "PUT", "/v1/judges/desk", { text: DESK })).body.error.param).toBe("digest")
    expect(village.read(FILE)).toBe(DESK)

    const both = await Promise.all([save(`${DESK}# one\n`), save(`${DESK}# other\n`)])
    expect(both.map(({ status }) => status).toSorted((a, b) => a - b)).toEqual([200, 409])
    expect(village.read(FILE)).toBe(both.find(({ status }) => status === 200)!.body.text)
  })

  test("is no conflict when somebody else has saved the same text, whatever its line ends", async () => {
    const village = await makeVillage(desk({ judges: { desk: DESK.replaceAll("\n", "\r\n") } }))
    const daemon = await serve(village)
    const { digest } = (await daemon.call("/v1/judges/desk")).body
    const save = () => send(daemon, "PUT", "/v1/judges/desk", { text: `${DESK}# same\n`, digest })
    const first = await save()
    expect([first.status, await save()]).toEqual([200, first])
  })

  test("tries a message in a past call's place, with that call's facts and the exchanges before it", async () => {
    const rules = `context = 1\n[facts.tier]\ntype = "choice"\noptions = ["gold", "plain"]\n${DESK}`.replace(
      "[[rules]]",
      `[[rules]]\nwhen = 'tier == gold and topic == other'\ndo = "stay"\n\n[[rules]]`,
    )
    const decide = ({ state }) => deskAnswers(state.message === "And?" ? "other" : "outage")
    const village = await makeVillage(desk({ judges: { desk: rules }, world: { reception: "desk" }, decide }))
    const daemon = await serve(village)
    const say = (message: string, facts?: object) =>
      daemon.call("/v1/requests", { message, facts, conversation: "c", wait: true })
    expect((await say("It is down", { tier: "gold" })).body).toMatchObject({ from: "zari" })
    const { request } = (await say("And?")).body
    const { routes } = (await daemon.call(`/v1/requests/${request}/routes`)).body
    expect(routes).toMatchObject([{ call: 1, rule: 1, when: "tier == gold and topic == other", taken: ["zari"] }])

    const { body } = await daemon.call("/v1/judges/desk/try", { message: "And?", inPlaceOf: { request } })
    expect(body).toMatchObject({ rule: 1, outcome: "routed", to: ["zari"] })
    expect(village.decisions.at(-1)!.state).toEqual(village.decisions.at(-2)!.state)
  })

  test("has a route for each of its rows in a timeline: after a label, in a fan-out, and as a check", async () => {
    const check = '[[rules]]\nwhen = "attempt < 2"\ndo = "retry"\nnote = "Again"\n\n[otherwise]\ndo = "accept"\n'
    const taught = `[learning]\nprecision = 0.95\nask = "duty"\n\n${DESK}`
    const village = await makeVillage(
      desk({
        judges: { desk: taught.replace('to = ["ix"]', 'to = ["ix"]\nthen = ["check"]'), check },
        world: { reception: "desk", people: [{ id: "duty" }] },
        env: await withoutHub(),
      }),
    )
    const daemon = await serve(village)
    async function routesAfter(topic: string) {
      const { request, waitingFor } = (await daemon.call("/v1/requests", { message: topic, wait: true })).body
      await village.cli("inbox", "label", waitingFor[0].id, `topic=${topic}`, "angry=no")
      await until(async () => (await daemon.call(`/v1/requests/${request}`)).body.status === "answered")
      const { rows } = (await daemon.call(`/v1/requests/${request}/timeline`)).body
      const { routes } = (await daemon.call(`/v1/requests/${request}/routes`)).body
      expect(routes.map(({ step }) => step)).toEqual(rows.flatMap(({ kind, step }) => (kind === "judge" ? step : [])))
      return routes
    }
    expect(await routesAfter("both")).toMatchObject([{ when: "topic == both", taken: ["ix", "zari"] }])
    expect(await routesAfter("billing")).toMatchObject([
      { judge: "desk", message: "billing", then: ["check"] },
      { judge: "check", call: 1, message: "ix answers", when: "attempt < 2", taken: ["(retry)"] },
      { judge: "check", call: 2, rule: "otherwise", choices: expect.arrayContaining([["(accept)"], ["(retry)"]]) },
    ])
  })

  test("is read as it is on disk, and one that cannot be read is not saved over", async () => {
    const village = await makeVillage(desk())
    const daemon = await serve(village)
    fs.rmSync(`${village.dir}/${FILE}`)
    const absent = (await daemon.call("/v1/judges/desk")).body
    expect(absent.text).toBe("")
    fs.writeFileSync(`${village.dir}/${FILE}`, "[questions")
    expect((await daemon.call("/v1/judges/desk")).body.text).toBe("[questions")
    fs.writeFileSync(`${village.dir}/${FILE}`, `\uFEFF${DESK}`, "utf16le")
    const { status, body } = await send(daemon, "PUT", "/v1/judges/desk", { ...absent, text: DESK })
    expect([status, body.error.message]).toEqual([400, expect.stringContaining("not UTF-8")])
  })

  test("is tried without delivering or storing anything, and an invalid draft calls no model", async () => {
    const village = await makeVillage(desk({ decide: () => deskAnswers("outage") }))
    const daemon = await serve(village)
    const attempt = (text?: string) => daemon.call("/v1/judges/desk/try", { message: "It is down", text })
    expect((await attempt("[questions")).status).toBe(400)
    expect(village.decisions).toEqual([])
    expect((await attempt()).body).toMatchObject({
      rule: 3,
      to: ["zari"],
      labels: { topic: ["billing", "outage", "both", "other"] },
      answers: { topic: { probabilities: [0.05, 0.85, 0.05, 0.05] } },
    })
    expect((await attempt(DESK.replace("0.8", "0.1"))).body).toMatchObject({ rule: 1, outcome: "returned" })
    expect([village.chats, (await daemon.call("/v1/requests")).body]).toEqual([[], { requests: [] }])
  })
})

describe("past requests", () => {
  test("come newest first, a page at a time, or by conversation", async () => {
    const daemon = await serve(await makeVillage())
    const sent: Array<string> = []
    for (let n = 0; n < 32; n++) sent.unshift((await daemon.ask(`${n}`, n % 16 ? {} : { conversation: "c" })).request)
    const list = async (query: string) => (await daemon.call(`/v1/requests?${query}`)).body
    const first = await list("")
    const second = await list(`before=${first.next}`)
    expect([...first.requests, ...second.requests].map(({ request }) => request)).toEqual(sent)
    expect(second.next).toBeUndefined()
    expect((await list("conversation=c")).requests).toMatchObject([{ message: "16" }, { message: "0" }])
    expect((await list(`conversation=${sent[0]}`)).requests).toMatchObject([{ message: "31", status: "answered" }])
  })

  test("have the timeline that `trace` prints", async () => {
    const village = await makeVillage(desk())
    const daemon = await serve(village)
    const { request } = await daemon.ask("hi")
    const { rows } = (await daemon.call(`/v1/requests/${request}/timeline`)).body
    expect(rows.map(({ name }) => name)).toEqual(["request", "luna", "desk", "ix"])
    expect(rows).toEqual((await village.cli("trace", request, "--text", "--json")).json.rows)
    expect((await daemon.call("/v1/requests/none/timeline")).status).toBe(404)
  })
})
