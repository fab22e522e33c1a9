// Holds what the daemon really answers, on every route, against the description that it serves.
import { Ajv2020 } from "ajv/dist/2020.js"
import { expect, test } from "vitest"
import { until } from "./support/command.ts"
import { serve, type TestDaemon } from "./support/daemon.ts"
import { DESK, desk, deskAnswers } from "./support/desk.ts"
import { hang, passOn, respond, score } from "./support/replies.ts"
import { makeVillage } from "./support/village.ts"

/** Gives a way to call the daemon that checks each response, and lists the operations that were never called. */
async function describedBy(daemon: TestDaemon) {
  const { paths, components } = (await daemon.call("/openapi.json")).body
  const ajv = new Ajv2020({ strict: false, allErrors: true, validateFormats: false })
  const operations = Object.entries<object>(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, { responses }]) => ({
      name: `${method.toUpperCase()} ${path}`,
      pattern: new RegExp(`^${method.toUpperCase()} ${path.replaceAll(/{\w+}/g, "[^/]+")}$`),
      responses,
    })),
  )
  const uncalled = new Set(operations.map(({ name }) => name))

  async function call(line: string, status: number, body?: unknown, headers?: Record<string, string>) {
    const [method, route] = line.split(" ")
    const { name, responses } = operations.find(({ pattern }) => pattern.test(line))!
    uncalled.delete(name)
    const response = await daemon.fetch(route, body, { method, headers })
    const type = response.headers.get("content-type")!.split(";")[0]
    const answer = type === "application/json" ? await response.json() : await response.body!.cancel()
    expect.soft(response.status, `${line}: ${JSON.stringify(answer)}`).toBe(status)

    const content = Object.entries<{ schema: object }>(responses[response.status]?.content ?? {})
    const schema = content.find(([described]) => described.startsWith(type))?.[1].schema
    expect.soft(schema, `${name} describes no ${response.status} of ${type}`).toBeDefined()
    if (schema && type === "application/json") {
      ajv.validate({ ...schema, components }, answer)
      expect.soft(ajv.errors, `${line}: ${JSON.stringify(answer)}`).toBeNull()
    }
    return answer
  }
  return { call, uncalled }
}

const SIZE = '[questions.size]\ntype = "score"\nask = "How large?"\nlevels = ["Small", "Large"]\n\n'
const tasks = ["ix", "zari"].map((to) => ({ to, message: "look" }))

const busyVillage = () =>
  makeVillage(
    desk({
      servants: {
        planner: { planReview: true, connectedAgents: ["ix", "zari"], script: passOn("plan", { tasks }) },
        stuck: { script: hang },
        broken: { script: () => respond(401) },
        typed: { description: "Answers in JSON", script: () => '{"n":1}' },
      },
      judges: { desk: SIZE + DESK, invalid: "[[rules", astray: DESK.replace('"ix"', '"nobody"') },
      decide: ({ state }) =>
        String(state.message).includes("refuse")
          ? respond(401)
          : { ...deskAnswers("both", String(state.message).includes("angry") ? 0.9 : 0.1), size: score(0.2, 0.8) },
      model: { inputPerMtok: 1, outputPerMtok: 1 },
      world: { people: [{ id: "duty" }] },
    }),
  )

test("every route answers as /openapi.json says, in success and in refusal", async () => {
  const village = await busyVillage()
  const { call, uncalled } = await describedBy(await serve(village))

  const sent = [
    { message: "go" },
    { message: "go", to: "desk" },
    { message: "refuse", to: "desk" },
    { message: "go", to: "planner" },
    { message: "go", to: "broken" },
    { message: "go", to: "typed", schema: { type: "object" }, requireComplete: true },
    { message: "go", budget: 1 },
  ]
  const ended = []
  for (const body of sent) ended.push(await call("POST /v1/requests", 200, { ...body, wait: true }))
  const stuck = await call("POST /v1/requests", 202, { message: "go", to: "stuck" })
  const held = await call("POST /v1/requests", 202, { message: "go", to: "planner", attended: true })
  await until(() => village.chatsOf("stuck")[0])
  await until(async () => (await call("GET /v1/approvals", 200)).some(({ status }) => status === "waiting"))
  const withDuty = await call("POST /v1/requests", 202, { message: "go", to: "duty", wait: true })
  for (const { request } of [...ended, stuck, held, withDuty])
    for (const part of ["", "/timeline", "/exchange", "/diff", "/events"])
      await call(`GET /v1/requests/${request}${part}`, 200)
  await call(`POST /v1/requests/${withDuty.request}/retry`, 409)
  await call(`POST /v1/requests/${ended[0].request}/retry`, 202)
  for (const route of ["/v1/requests", "/v1/village", "/v1/map", "/v1/activity", "/v1/models", "/v1/models/luna"])
    await call(`GET ${route}`, 200)
  for (const route of ["/v1/me", "/healthz", "/metrics", "/openapi.json"]) await call(`GET ${route}`, 200)
  for (const { id } of (await call("GET /v1/inbox", 200)).items) await call(`GET /v1/inbox/${id}`, 200)
  await call(`GET /v1/inbox/${withDuty.waitingFor[0].id}/attachments`, 200)
  await call("GET /v1/stats", 200)
  for (const status of [200, 409]) await call(`POST /v1/inbox/${withDuty.waitingFor[0].id}`, status, { answer: "Done" })
  await call(`POST /v1/requests/${ended[0].request}/messages`, 202, { message: "more" })
  await call(`POST /v1/requests/${stuck.request}/cancel`, 200)
  await call(`POST /v1/approvals/${(await call("GET /v1/approvals", 200))[0].id}`, 200, { answer: "once" })

  const file = await call("GET /v1/judges/desk", 200)
  for (const message of ["go", "angry", "refuse"]) await call("POST /v1/judges/desk/try", 200, { message })
  for (const text of [file.text, "[[rules", DESK.replace('"ix"', '"nobody"'), DESK.replace('outage"\n', 'billing"\n')])
    await call("POST /v1/judges/desk/check", 200, { text })
  await call("POST /v1/judges/desk/cases", 200, { request: ended[0].request, expect: "return" })
  await call("POST /v1/judges/desk/cases", 404, { request: "none" })
  for (const ask of [false, true]) await call("POST /v1/judges/desk/test", 200, { ask })
  await call("POST /v1/judges/desk/replay", 200, { text: file.text.replace('["ix"]', '["zari"]') })
  await call("GET /v1/judges/desk/weeks", 200)
  for (const { request } of ended) await call(`GET /v1/requests/${request}/routes`, 200)
  await call("PUT /v1/judges/desk", 200, file)
  await call("PUT /v1/judges/desk", 409, { text: DESK, digest: "stale" })
  await call("PUT /v1/judges/desk", 400, { ...file, text: "[[rules" })
  for (const id of ["desk", "invalid", "astray"]) await call(`PATCH /v1/judges/${id}`, 200, { enabled: true })

  const chat = (model: string, more?: object) => ({ model, messages: [{ role: "user", content: "refuse" }], ...more })
  await call("POST /v1/chat/completions", 200, chat("ix"))
  await call("POST /v1/chat/completions", 200, chat("ix", { stream: true }))
  await call("POST /v1/chat/completions", 404, chat("nobody"))
  await call("POST /v1/chat/completions", 502, chat("broken"))
  await call("POST /v1/chat/completions", 422, chat("desk"))

  const response = await call("POST /v1/responses", 200, { model: "ix", input: "go" })
  await call("POST /v1/responses", 200, { model: "ix", input: "go", stream: true })
  await call("POST /v1/responses", 502, { model: "broken", input: "go" })
  await call(`GET /v1/responses/${response.id}`, 200)
  await call(`POST /v1/responses/${response.id}/cancel`, 200)
  await call("GET /.well-known/agent-card.json", 200)
  await call("POST /a2a", 200, { jsonrpc: "2.0", id: 1, method: "GetTask", params: { id: ended[0].request } })

  const accept = { accept: "application/json, text/event-stream" }
  const list = { jsonrpc: "2.0", id: 1, method: "tools/list" }
  await call("POST /mcp", 200, list, accept)
  await call("POST /mcp", 400, {}, accept)
  await call("POST /mcp", 406, list)
  await call("GET /mcp", 405)
  await call("DELETE /mcp", 405)

  await call("POST /v1/requests", 200, { message: "go", to: "typed", customer: "ann", wait: true })
  await call("POST /v1/requests", 200, { message: "go", to: "typed", conversation: "brief", wait: true })
  await call("GET /v1/conversations", 200)
  await call("DELETE /v1/customers/ann", 200)
  await call("DELETE /v1/customers/ann", 404)
  await call("DELETE /v1/conversations/brief", 200)

  village.write(".env", "HOOK_SECRET=of-the-hook")
  village.write("hooks.json", [{ id: "in", to: "typed", verify: "token", secretEnv: "HOOK_SECRET", message: "go" }])
  await call("POST /hooks/in", 202, {}, { authorization: "Bearer of-the-hook" })
  await call("POST /hooks/in", 401, {})

  await call("POST /v1/requests", 400, { message: 1 })
  await call("POST /v1/requests", 415, { message: "go" }, { "content-type": "text/plain" })
  await call("GET /v1/requests/none", 404)
  await call("GET /v1/village", 401, undefined, { authorization: "Bearer wrong" })
  await call("GET /v1/village", 403, undefined, { origin: "http://elsewhere.test" })
  expect([...uncalled]).toEqual([])
})
