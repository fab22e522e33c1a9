import { expect, test } from "vitest"
import { startCollector } from "./support/collector.ts"
import { serve } from "./support/daemon.ts"
import { freePort } from "./support/loopback.ts"
import { makeVillage } from "./support/village.ts"

const SPAN = "00f067aa0ba902b7"
const traceId = (digit) => digit.repeat(32)
const traceparent = (digit, flags = "01") => `00-${traceId(digit)}-${SPAN}-${flags}`
const rootsOf = ({ spans }) => spans().filter(({ name }) => name === "invoke_workflow village")

test("a command's trace goes as protobuf, under TRACEPARENT, with the resource's attributes, whatever the sampler", async () => {
  const collector = await startCollector()
  const env = {
    ...collector.env,
    TRACEPARENT: traceparent("a"),
    OTEL_RESOURCE_ATTRIBUTES: "service.name=desk,team=support",
    OTEL_EXPORTER_OTLP_COMPRESSION: "gzip",
    OTEL_TRACES_SAMPLER: "xray",
  }
  const { code, stderr } = await (await makeVillage({ env })).cli("run", "go")
  expect([code, stderr]).toEqual([0, expect.stringContaining("OTEL_TRACES_SAMPLER is ignored")])

  const [{ headers, decoded }] = collector.received
  expect(headers).toMatchObject({ "content-type": "application/x-protobuf", "content-encoding": "gzip" })
  expect(rootsOf(collector)).toMatchObject([{ traceId: traceId("a"), parentSpanId: SPAN }])
  const { attributes } = decoded.resourceSpans[0].resource
  expect(attributes).toContainEqual({ key: "service.name", value: { stringValue: "desk" } })
  expect(attributes).toContainEqual({ key: "team", value: { stringValue: "support" } })
})

test("the daemon puts each request under its caller's span, by every route, and never under its own TRACEPARENT", async () => {
  const collector = await startCollector()
  const daemon = await serve(await makeVillage({ env: { ...collector.env, TRACEPARENT: traceparent("f") } }))
  const post = async (route, body, headers) => {
    const response = await daemon.fetch(route, body, { headers })
    expect(response.status, await response.text()).toBe(200)
  }
  const request = { message: "go", wait: true }
  const chat = { model: "luna", messages: [{ role: "user", content: "go" }] }
  const mcp = (_meta) => ({
    jsonrpc: "2.0",
    id: 1,
    method: "tools/call",
    params: { name: "ask", arguments: { message: "go" }, _meta },
  })
  const accept = "application/json, text/event-stream"

  await post("/v1/requests", request, { traceparent: traceparent("1"), "idempotency-key": "k" })
  await post("/v1/requests", request, { traceparent: traceparent("9"), "idempotency-key": "k" })
  await post("/v1/chat/completions", chat, { traceparent: traceparent("2") })
  await post("/v1/chat/completions", { ...chat, stream: true }, { traceparent: traceparent("3") })
  await post("/mcp", mcp(), { accept, traceparent: traceparent("4") })
  await post("/mcp", mcp({ traceparent: traceparent("5") }), { accept })
  await post("/v1/requests", request, { traceparent: traceparent("6", "00") })
  await post("/v1/requests", request, { traceparent: "nonsense" })
  daemon.child.kill("SIGTERM")
  await daemon.done

  const parents = rootsOf(collector).map((root) => (root.parentSpanId ? root.traceId : "none"))
  expect(parents.toSorted()).toEqual([...Array.from("12345", traceId), "none"])
})

test("the library takes a traceparent for each request", async () => {
  const collector = await startCollector()
  const v = await makeVillage({ env: { ...collector.env, OTEL_EXPORTER_OTLP_PROTOCOL: "http/json" } })
  await v.library(`const village = await openVillage(".")
    await village.run("go", { traceparent: "${traceparent("b")}" })
    await village.close()`)
  expect(collector.received[0].headers["content-type"]).toBe("application/json")
  expect(rootsOf(collector)).toMatchObject([{ traceId: traceId("b"), parentSpanId: SPAN }])
})

test("a client key that is no key turns export off, and says so", async () => {
  const env = { ...(await startCollector()).env, OTEL_EXPORTER_OTLP_CLIENT_KEY: "world.json" }
  const { code, stderr } = await (await makeVillage({ env })).cli("run", "go")
  expect([code, stderr]).toEqual([0, expect.stringContaining("key for the collector cannot be used")])
})

const partly = async () => ({
  ...(await startCollector(200, '{"partialSuccess":{"rejectedSpans":"2"}}')).env,
  OTEL_EXPORTER_OTLP_PROTOCOL: "http/json",
})
const absent = async () => ({
  OTEL_EXPORTER_OTLP_ENDPOINT: `http://127.0.0.1:${await freePort()}`,
  OTEL_EXPORTER_OTLP_TIMEOUT: "1500",
})

test.each([
  ["answered HTTP 401: check OTEL_EXPORTER_OTLP_HEADERS", async () => (await startCollector(401)).env],
  ["rejected some spans", partly],
  ["could not be reached (ECONNREFUSED)", absent],
])("a collector that %s is reported once on standard error, and the run is unharmed", async (what, variables) => {
  const { code, json, stderr } = await (await makeVillage({ env: await variables() })).cli("run", "--json", "go")
  expect([code, json.status]).toEqual([0, "answered"])
  expect(stderr.match(/traces were lost.*/g)).toEqual([expect.stringContaining(what)])
})
