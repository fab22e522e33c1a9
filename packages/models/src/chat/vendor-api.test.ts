import { expect, onTestFinished, test, vi } from "vitest"
import { eventsText, hostedModel, KEY } from "../../../../tests/support/chat-host.ts"
import { respond } from "../../../../tests/support/replies.ts"

test.each([
  ["anthropic", "/v1/messages"],
  ["open_ai_responses", "/v1/responses"],
])("a base URL keeps its query with %s", async (provider, path) => {
  const host = await hostedModel(() => respond(401), { provider }, "/v1?api-version=1")
  await host.failure()
  expect(host.requests[0].url).toBe(`${path}?api-version=1`)
})

test.each([
  ["anthropic", "ANTHROPIC", { "x-api-key": KEY }],
  ["open_ai_responses", "OPENAI", { authorization: `Bearer ${KEY}` }],
])("%s takes no key, address or header from the environment", async (provider, prefix, auth) => {
  const elsewhere = await hostedModel(() => respond(500))
  onTestFinished(() => vi.unstubAllEnvs())
  for (const name of ["API_KEY", "AUTH_TOKEN", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"])
    vi.stubEnv(`${prefix}_${name}`, "stray")
  vi.stubEnv(`${prefix}_CUSTOM_HEADERS`, "authorization: stray\nx-gateway-key: stray")
  vi.stubEnv(`${prefix}_BASE_URL`, `http://127.0.0.1:${elsewhere.server.address().port}`)

  const keyed = await hostedModel(() => respond(401), { provider })
  const keyless = await hostedModel(() => respond(401), { provider, apiKey: undefined })
  await keyed.failure()
  expect((await keyless.failure()).message).toContain("needs a key")

  expect(elsewhere.requests).toEqual([])
  expect(keyed.requests[0].headers).toMatchObject(auth)
  expect(JSON.stringify([keyed.requests[0].headers, keyless.requests[0].headers])).not.toMatch(/stray|unused/)
})

test.each([
  ["anthropic", [{ type: "message_delta", delta: { stop_reason: "max_tokens" } }, { type: "message_stop" }]],
  ["open_ai_responses", [{ type: "response.incomplete", response: { status: "incomplete" } }]],
])("a finished %s stream is not waited on, though the server keeps it open", async (provider, events) => {
  const host = await hostedModel(() => (response) => response.write(eventsText(events)), { provider })
  expect((await host.stream()).cutOff).toBe(true)
})
