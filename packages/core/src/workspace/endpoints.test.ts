import * as Redacted from "effect/Redacted"
import * as Result from "effect/Result"
import * as Schema from "effect/Schema"
import { describe, expect, test } from "vitest"
import { environmentOf } from "../world/environment.ts"
import { DecisionSettings, ModelTemplate } from "../world/world.ts"
import { chatEndpoint, decisionEndpoint } from "./endpoints.ts"

const OPENAI = "https://api.openai.com/v1"
const MINE = "http://127.0.0.1:8080/v1"

const summary = (result: ReturnType<typeof chatEndpoint> | ReturnType<typeof decisionEndpoint>) =>
  Result.isFailure(result)
    ? result.failure.message
    : { ...result.success, key: result.success.apiKey && Redacted.value(result.success.apiKey) }

const chat = (template: object, process = {}, file = {}) =>
  summary(
    chatEndpoint(
      Schema.decodeUnknownSync(ModelTemplate)({ id: "m", model: "m", ...template }),
      environmentOf(process, file),
    ),
  )

const decision = (settings: object | undefined, process = {}, file = {}) =>
  summary(
    decisionEndpoint(settings && Schema.decodeUnknownSync(DecisionSettings)(settings), environmentOf(process, file)),
  )

describe("a provider's usual key", () => {
  const usual = { OPENAI_API_KEY: "usual" }

  test("goes to the provider's own host, and to the base URL in its usual variable", () => {
    expect(chat({}, usual)).toMatchObject({ baseUrl: OPENAI, key: "usual" })
    expect(chat({ baseUrl: `${OPENAI}/` }, usual)).toMatchObject({ baseUrl: OPENAI, key: "usual" })
    expect(chat({}, { ...usual, OPENAI_BASE_URL: MINE })).toMatchObject({ baseUrl: MINE, key: "usual" })
    expect(chat({ baseUrl: MINE }, { ...usual, OPENAI_BASE_URL: MINE })).toMatchObject({ key: "usual" })
  })

  test.each([MINE, "http://api.openai.com/v1", "https://api.openai.com.example/v1"])("is kept from %s", (baseUrl) => {
    expect(chat({ baseUrl }, usual)).toMatchObject({ baseUrl, key: undefined })
  })

  test("is kept from a host of the workspace's even when `apiKeyEnv` asks for it, under any provider", () => {
    expect(chat({ baseUrl: MINE, apiKeyEnv: "OPENAI_API_KEY" }, usual)).toContain("only the workspace names")
    expect(decision({ baseUrl: MINE, apiKeyEnv: "OPENAI_API_KEY" }, usual)).toContain("only the workspace names")
  })

  test("is named when the provider's own host would need it", () => {
    expect(chat({ provider: "anthropic" }, usual)).toBe("model `m`: ANTHROPIC_API_KEY is not set")
  })
})

test("`apiKeyEnv` reads the process first, and then .env", () => {
  const template = { baseUrl: MINE, apiKeyEnv: "MY_KEY" }
  expect(chat(template, { MY_KEY: "process" }, { MY_KEY: "file" })).toMatchObject({ key: "process" })
  expect(chat(template, { MY_KEY: "" }, { MY_KEY: "file" })).toMatchObject({ key: "file" })
  expect(chat(template)).toContain("MY_KEY is not set")
})

test("a base URL from .env gets only keys from .env", () => {
  const process = { OPENAI_API_KEY: "process", MY_KEY: "process" }
  const file = { OPENAI_BASE_URL: MINE }
  expect(chat({}, process, file)).toMatchObject({ baseUrl: MINE, key: undefined })
  expect(chat({}, process, { ...file, OPENAI_API_KEY: "file" })).toMatchObject({ key: "file" })
  expect(chat({ apiKeyEnv: "MY_KEY" }, process, file)).toContain("gets only keys from .env")
  expect(decision(undefined, { TYPESAFE_API_KEY: "k" }, { TYPESAFE_BASE_URL: MINE })).toMatchObject({ key: undefined })
})

test("an `auto` chat model is the first of OpenAI, Anthropic and Gemini that has a key and a model", () => {
  const auto = { provider: "auto" }
  const gemini = { OPENAI_API_KEY: "o", ANTHROPIC_API_KEY: "a", GEMINI_API_KEY: "g", GEMINI_MODEL: "flash" }
  const anthropic = { ...gemini, ANTHROPIC_MODEL: "claude" }
  expect(chat(auto, gemini)).toMatchObject({ provider: "gemini", model: "flash", key: "g" })
  expect(chat(auto, anthropic)).toMatchObject({ provider: "anthropic", model: "claude", key: "a" })
  expect(chat(auto, { ...anthropic, OPENAI_MODEL: "big" })).toMatchObject({ provider: "open_ai_compat", key: "o" })
})

test("an `auto` chat model is hosted only when a model and a key or an address are set", () => {
  const auto = { provider: "auto" }
  expect(chat(auto, { OPENAI_API_KEY: "k" })).toMatchObject({ provider: "local" })
  expect(chat(auto, { OPENAI_MODEL: "big" })).toMatchObject({ provider: "local" })
  expect(chat(auto, { OPENAI_MODEL: "big", OPENAI_API_KEY: "k" })).toMatchObject({ baseUrl: OPENAI, model: "big" })
  expect(chat(auto, { OPENAI_MODEL: "big", OPENAI_BASE_URL: MINE })).toMatchObject({ baseUrl: MINE, key: undefined })
})

test("with no setting the decision model is TypeSafe, else Cloudflare, else none", () => {
  const cloudflare = { CLOUDFLARE_API_TOKEN: "t", CLOUDFLARE_ACCOUNT_ID: "a/b" }
  expect(decision(undefined, { ...cloudflare, TYPESAFE_API_KEY: "k" })).toMatchObject({
    provider: "typesafe",
    key: "k",
  })
  expect(decision(undefined, cloudflare)).toMatchObject({
    baseUrl: "https://api.cloudflare.com/client/v4/accounts/a%2Fb",
    key: "t",
  })
  expect(decision(undefined, { CLOUDFLARE_API_TOKEN: "t" })).toBe("there is no decision model")
})

test("an `auto` decision model is local until a service is named, which may need no key", () => {
  expect(decision({ provider: "auto" })).toMatchObject({ provider: "local" })
  expect(decision({ provider: "auto" }, { TYPESAFE_BASE_URL: MINE })).toMatchObject({ baseUrl: MINE, key: undefined })
})

test("a variable that cannot be a URL or a header is named, and its value is not", () => {
  expect(chat({}, { OPENAI_BASE_URL: "localhost:11434" })).toMatch(/OPENAI_BASE_URL must be a URL/)
  expect(chat({}, { OPENAI_API_KEY: "“secret”" })).toMatch(/^model `m`: OPENAI_API_KEY holds [a-zA-Z ]+$/)
})
