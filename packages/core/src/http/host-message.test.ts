import * as Redacted from "effect/Redacted"
import { expect, test } from "vitest"
import { quoteHost } from "./host-message.ts"

const KEY = "lab+7c1f/90ab-44de"
const caller = { baseUrl: "https://example.com/v1?api-version=2&code=in-address", apiKey: Redacted.make(KEY) }
const quoted = (body) => quoteHost(typeof body === "string" ? body : JSON.stringify(body), caller)

test.each([
  [{ error: { message: "No such model", code: "model_not_found" } }, "No such model"],
  [{ error: "No such model" }, "No such model"],
  [[{ error: { code: 400, message: "No such model" } }], "No such model"],
  [{ success: false, errors: [{ code: 7, message: "No such model" }] }, "No such model"],
  [
    { error: { message: "Provider returned error", metadata: { raw: '{"message":"No such model"}' } } },
    "No such model",
  ],
  [{ detail: [{ loc: ["body", "seed"], msg: "Not permitted", input: "a secret" }] }, "body.seed: Not permitted"],
  [{ statusCode: 400, error: "Bad Request", message: "No such model" }, "Bad Request: No such model"],
  [{ error: { code: "insufficient_quota" } }, "insufficient_quota"],
  ["404 page not found\n", "404 page not found"],
  ["<html><head><title>502 Bad Gateway</title></head><body>…</body></html>", "502 Bad Gateway"],
])("the host's words are found in %j", (body, words) => {
  expect(quoted(body)).toBe(`"${words}"`)
})

test.each(["", "{}", "null", '{"error":{"message":" "}}', "[".repeat(5000) + "]".repeat(5000)])(
  "a body with no words is not quoted (%#)",
  (body) => expect(quoted(body)).toBeUndefined(),
)

test.each([
  [`Bad key ${KEY}.`, "Bad key [key]."],
  [`Bad key ${encodeURIComponent(KEY)}`, "Bad key [key]"],
  [`Bad key ${KEY.slice(0, 12)}...`, "Bad key [key]..."],
  ["Bad key lab+7****44de", "Bad key lab+[key]"],
  ["Bad key sk-proj-********abcd. See the docs.", "Bad key [key]. See the docs."],
  ["Sent Authorization: Bearer another.token", "Sent Authorization: Bearer [key]"],
  ["Sent x-api-key: upstream-77", "Sent x-api-key: [key]"],
  ["No route /v1?api-version=2&code=in-address", "No route /v1?api-version=2&code=[key]"],
  ["No route https://me:pass@example.com", "No route https://[key]@example.com"],
  ["max_tokens: 64000 > 8192 for task-runner", "max_tokens: 64000 > 8192 for task-runner"],
])("%j is quoted as %j", (message, safe) => {
  expect(quoted({ error: { message } })).toBe(`"${safe}"`)
})

test("a long message is shortened, and a key at the cut does not show", () => {
  expect(quoted(`${"a ".repeat(197)}${KEY} and more`)).toBe(`"${"a ".repeat(197)}[key] …"`)
})

test("a message is one line that a terminal will not obey", () => {
  expect(quoted({ error: "No\r\n\u001B[2Jmodel\u202E" })).toBe('"No \uFFFD[2Jmodel\uFFFD"')
})
