import fs from "node:fs"
import http from "node:http"
import { describe, expect, test } from "vitest"
import { limits } from "../packages/core/src/limits.ts"
import { until } from "./support/command.ts"
import { serve, type TestDaemon, TOKEN } from "./support/daemon.ts"
import { desk } from "./support/desk.ts"
import { journalOf } from "./support/journal.ts"
import { hang } from "./support/replies.ts"
import { makeVillage } from "./support/village.ts"

/** `fetch` will not set Host. */
const statusWith = ({ url }: TestDaemon, headers: Record<string, string>) =>
  new Promise((resolve) =>
    http.get(`${url}/metrics`, { headers: { authorization: `Bearer ${TOKEN}`, ...headers } }, (response) =>
      resolve(response.resume().statusCode),
    ),
  )

describe("requests", () => {
  test("waiting gives the object that run --json prints", async () => {
    const village = await makeVillage(desk())
    const daemon = await serve(village)
    const { status, body } = await daemon.call("/v1/requests", { message: "help", wait: true })
    const printed = (await village.cli("run", "--json", "help")).json
    expect(status).toBe(200)
    expect(body).toEqual({ ...printed, request: body.request, conversation: body.request })
    expect((await daemon.call(`/v1/requests/${body.request}`)).body).toEqual(body)
  })

  test("without waiting, a request is acknowledged and is running until it ends", async () => {
    const reply = Promise.withResolvers<string>()
    const daemon = await serve(await makeVillage({ servants: { luna: { script: () => reply.promise } } }))
    const { status, body } = await daemon.call("/v1/requests", { message: "hi", to: null, conversation: null })
    expect([status, Object.keys(body)]).toEqual([202, ["request"]])
    expect((await daemon.call(`/v1/requests/${body.request}`)).body.status).toBe("running")
    reply.resolve("done")
    expect(await daemon.ended(body.request)).toMatchObject({ status: "answered", answer: "done" })
  })

  test("a caller who hangs up while waiting does not lose the request", async () => {
    const reply = Promise.withResolvers<string>()
    const village = await makeVillage({ servants: { luna: { script: () => reply.promise } } })
    const daemon = await serve(village)
    const [body, headers, caller] = [{ message: "hi", wait: true }, { "idempotency-key": "k" }, new AbortController()]
    const first = daemon.fetch("/v1/requests", body, { headers, signal: caller.signal })
    await until(() => village.chats.length)
    caller.abort()
    await expect(first).rejects.toThrow("aborted")
    const { request } = (await daemon.call("/v1/requests", { message: "hi" }, headers)).body
    reply.resolve("kept")
    expect(await daemon.ended(request)).toMatchObject({ status: "answered", answer: "kept" })
    expect(village.chats).toHaveLength(1)
  })

  test("any daemon can cancel a request, which hangs up on its model", async () => {
    const village = await makeVillage({ servants: { luna: { script: hang } } })
    const [one, other] = await Promise.all([serve(village), serve(village)])
    for (const [index, canceller] of [one, other].entries()) {
      const request = await one.submit("hi")
      await until(() => village.chats[index])
      expect((await canceller.call(`/v1/requests/${request}/cancel`, {})).body.status).toBe("cancelled")
      await village.chats[index]!.aborted
    }
  })

  test("an Idempotency-Key makes one request across daemons, and conflicts with a different body", async () => {
    const village = await makeVillage()
    const daemons = await Promise.all([serve(village), serve(village)])
    const send = (at: number, message: string) =>
      daemons[at % 2]!.call("/v1/requests", { message, wait: true }, { "idempotency-key": "order-7" })
    const answers = await Promise.all(Array.from({ length: 12 }, (_, at) => send(at, "hi")))
    expect(new Set(answers.map((answer) => JSON.stringify(answer))).size).toBe(1)
    expect(answers[0]).toMatchObject({ status: 200, body: { status: "answered" } })
    expect(await send(0, "bye")).toMatchObject({ status: 409, body: { error: { code: "idempotency_conflict" } } })
    expect(village.chats).toHaveLength(1)
  })

  test("bad input is refused with its field named, and calls no model", async () => {
    const village = await makeVillage({ world: { tokenBudget: 5000 } })
    const daemon = await serve(village)
    const refused = async (body: unknown) => {
      const { status, body: answer } = await daemon.call("/v1/requests", body)
      expect(status).toBe(400)
      return answer.error
    }
    expect(await refused({})).toMatchObject({ param: "message", message: "`message` is missing" })
    expect(await refused({ message: 3 })).toMatchObject({ param: "message" })
    expect(await refused({ message: "hi", wait: "yes" })).toMatchObject({
      param: "wait",
      message: "`wait` must be true or false",
    })
    expect(await refused({ message: "hi", workDir: village.dir })).toMatchObject({ param: "workDir" })
    expect(await refused({ message: "hi", budget: 5001 })).toMatchObject({ param: "budget" })
    expect((await refused({ message: "hi", to: "lunna" })).message).toContain("did you mean `luna`")
    expect((await refused({ message: " " })).message).toContain("the message is empty")
    expect((await refused([])).message).toContain("JSON object")
    expect((await daemon.fetch("/v1/requests", undefined, { method: "POST", body: "{" })).status).toBe(400)
    const asText = await daemon.call("/v1/requests", { message: "hi" }, { "content-type": "text/plain" })
    expect([asText.status, asText.body.error.param]).toEqual([415, "Content-Type"])
    for (const route of ["/v1/requests/none", "/v1/requests/none/events", "/v2"])
      expect(await daemon.call(route)).toMatchObject({ status: 404, body: { error: { code: "not_found" } } })
    expect((await daemon.call("/v1/requests/none/cancel", {})).status).toBe(404)
    expect(village.chats).toEqual([])
    expect((await daemon.ask("hi", { budget: 1 })).status).toBe("budget_exhausted")
  })
})

describe("the door", () => {
  test("every route but /healthz, hooks and the agent card needs the token, and the description says so", async () => {
    const daemon = await serve(await makeVillage())
    const { openapi, paths } = (await daemon.call("/openapi.json")).body
    expect(openapi).toMatch(/^3\./)
    expect(Object.keys(paths["/v1/requests"].post.responses)).toEqual(expect.arrayContaining(["200", "202", "429"]))
    const open = { "/healthz": 200, "/hooks/{id}": 404, "/.well-known/agent-card.json": 200 }
    for (const [path, methods] of Object.entries<Record<string, { security: Array<unknown> }>>(paths)) {
      for (const [method, { security }] of Object.entries(methods)) {
        const call = async (headers = {}) =>
          (await fetch(daemon.url + path, { method: method.toUpperCase(), headers })).status
        const expected = path in open ? [open[path], open[path], 0] : [401, 401, 1]
        expect([await call(), await call({ authorization: "Bearer wrong" }), security.length], path).toEqual(expected)
      }
    }
  })

  test("without VILLAGE_TOKEN it makes a private token, which daemons share", async () => {
    const village = await makeVillage()
    const start = () => serve(village, [], { env: { VILLAGE_TOKEN: undefined } })
    const daemons = await Promise.all([start(), start()])
    const authorization = `Bearer ${village.read(".village/token").trim()}`
    expect(fs.statSync(`${village.dir}/.village/token`).mode & 0o077).toBe(0)
    for (const daemon of daemons) {
      expect(daemon.url).toMatch(/^http:\/\/127\.0\.0\.1:/)
      expect(await statusWith(daemon, { authorization })).toBe(200)
    }
  })

  test("a foreign Host or Origin is refused, unless it is allowed", async () => {
    const daemon = await serve(await makeVillage(), ["--allow-host", "proxy.test"])
    expect(await statusWith(daemon, { host: "other.test" })).toBe(403)
    expect(await statusWith(daemon, { host: "localhost.other.test:80" })).toBe(403)
    expect(await statusWith(daemon, { origin: "http://other.test" })).toBe(403)
    expect(await statusWith(daemon, { origin: "http://127.0.0.1:1" })).toBe(403)
    expect(await statusWith(daemon, { origin: "null" })).toBe(403)
    expect(await statusWith(daemon, { origin: daemon.url })).toBe(200)
    expect(await statusWith(daemon, { host: "localhost:9000" })).toBe(200)
    expect(await statusWith(daemon, { host: "proxy.test", origin: "https://proxy.test" })).toBe(200)
  })

  test("a body past the limit gets 413, whether or not it declares its length", async () => {
    const daemon = await serve(await makeVillage())
    const body = { message: "x".repeat(limits.bodyBytes) }
    expect(await daemon.call("/v1/requests", body)).toMatchObject({
      status: 413,
      body: { error: { code: "too_large" } },
    })
    expect((await daemon.call("/v1/requests", { message: "x".repeat(limits.messageBytes + 1) })).status).toBe(413)
    const chunked = { method: "POST", body: new Blob([JSON.stringify(body)]).stream(), duplex: "half" as const }
    expect((await daemon.fetch("/v1/requests", undefined, chunked)).status).toBe(413)
    expect((await daemon.ask("hi")).status).toBe("answered")
  })

  test("a burst past the limit gets 429, and there is room again once work ends", async () => {
    const reply = Promise.withResolvers<string>()
    const village = await makeVillage({ servants: { luna: { script: () => reply.promise } } })
    const daemon = await serve(village, ["--max-requests", "3"])
    const burst = await Promise.all(Array.from({ length: 20 }, () => daemon.fetch("/v1/requests", { message: "hi" })))
    const [taken, refused] = [202, 429].map((status) => burst.filter((response) => response.status === status))
    expect([taken!.length, refused!.length, refused![0]!.headers.get("retry-after")]).toEqual([3, 17, "1"])
    reply.resolve("done")
    await until(async () => (await daemon.ask("hi")).status === "answered")
  })

  test("a journal that cannot be written gives 503, and acknowledges nothing", async () => {
    const village = await makeVillage()
    const daemon = await serve(village)
    journalOf.execute(village, "ALTER TABLE requests RENAME TO elsewhere")
    for (const body of [{ message: "hi" }, { message: "hi", wait: true }]) {
      const response = await daemon.fetch("/v1/requests", body)
      expect([response.status, response.headers.get("retry-after")]).toEqual([503, "1"])
    }
    expect(village.chats).toEqual([])
    journalOf.execute(village, "ALTER TABLE elsewhere RENAME TO requests")
    expect((await daemon.ask("hi")).status).toBe("answered")
  })

  test("a port that is taken is bad usage", async () => {
    const village = await makeVillage()
    const { code, stderr } = await village.cli("serve", "--port", new URL((await serve(village)).url).port)
    expect([code, stderr]).toEqual([2, expect.stringContaining("address already in use")])
  })

  test("the metrics count the events", async () => {
    const daemon = await serve(await makeVillage(desk()))
    await Promise.all([daemon.ask("a"), daemon.ask("b")])
    expect((await (await daemon.fetch("/metrics")).text()).split("\n")).toEqual(
      expect.arrayContaining([
        'village_requests_total{status="answered"} 2',
        'village_judge_calls_total{judge="desk",rule="2",outcome="routed"} 2',
        'village_tokens_total{model="ix",kind="input"} 100',
        'village_request_duration_seconds_bucket{le="+Inf"} 2',
        "village_requests_running 0",
      ]),
    )
  })
})

describe("stopping", () => {
  test("SIGTERM stops intake and lets running work finish", async () => {
    const reply = Promise.withResolvers<string>()
    const village = await makeVillage({ servants: { luna: { script: () => reply.promise } } })
    const daemon = await serve(village, ["--grace", "100"])
    const waiting = daemon.ask("hi")
    await until(() => village.chats.length)
    daemon.child.kill("SIGTERM")
    await until(async () => (await daemon.call("/healthz")).status === 503)
    expect((await daemon.call("/v1/requests", { message: "late" })).status).toBe(503)
    reply.resolve("finished")
    expect((await waiting).answer).toBe("finished")
    expect((await daemon.done).code).toBe(0)
  })

  test("what outlasts the grace period is finished by the next daemon", async () => {
    let stuck = true
    const village = await makeVillage({ servants: { luna: { script: () => (stuck ? hang() : "resumed") } } })
    const daemon = await serve(village, ["--grace", "0"])
    const waiting = daemon.call("/v1/requests", { message: "hi", wait: true })
    await until(() => village.chats.length)
    daemon.child.kill("SIGTERM")
    const { status, body } = await waiting
    expect([status, (await daemon.done).code]).toEqual([202, 0])
    stuck = false
    expect((await (await serve(village)).ended(body.request)).answer).toBe("resumed")
  })

  test("a running daemon takes over from one that dies, for a caller who is waiting too", async () => {
    let stuck = true
    const village = await makeVillage({ servants: { luna: { script: () => (stuck ? hang() : "adopted") } } })
    const doomed = await serve(village)
    const key = { "idempotency-key": "k" }
    await doomed.call("/v1/requests", { message: "hi" }, key)
    await until(() => village.chats.length)
    const survivor = await serve(village)
    const waiting = survivor.call("/v1/requests", { message: "hi", wait: true }, key)
    stuck = false
    doomed.child.kill("SIGKILL")
    expect(await waiting).toMatchObject({ status: 200, body: { answer: "adopted" } })
  })
})
