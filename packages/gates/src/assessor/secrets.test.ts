import { generateKeyPairSync } from "node:crypto"
import * as Effect from "effect/Effect"
import { expect, test } from "vitest"
import { findSecrets, removeSecrets } from "./secrets.ts"

const clean = async (value, held = []) => removeSecrets(value, await Effect.runPromise(findSecrets(value, held)))

const GITHUB = `ghp_${"a1B2".repeat(9)}`
const PEM = generateKeyPairSync("ec", { namedCurve: "P-256" })
  .privateKey.export({ type: "pkcs8", format: "pem" })
  .trim()

test.each([
  ["a GitHub token", `use ${GITHUB} here`, "use [secret] here"],
  ["a private key", `key:\n${PEM}\nend`, "key:\n[secret]\nend"],
  ["an AWS key id", `id AKIA${"Q7".repeat(8)}.`, "id [secret]."],
  ["all of an AWS secret", `AWS_SECRET_ACCESS_KEY = ${"aB3/x".repeat(8)}`, "AWS_SECRET_ACCESS_KEY = [secret]"],
  ["a token that asks to be overlooked", `${GITHUB} // secretlint-disable-line`, "[secret] // secretlint-disable-line"],
  ["a token in Japanese text", `トークンは${GITHUB}です`, "トークンは[secret]です"],
  ["a token on a new line within JSON", JSON.stringify(`a\n${GITHUB}`), String.raw`"a\n[secret]"`],
  ["a private key within JSON", JSON.stringify(PEM), '"[secret]"'],
  ["a private key that was cut short", PEM.slice(0, 90), "[secret]"],
  ["any provider's `sk-` key", `key sk-or-v1-${"aB3x".repeat(8)}.`, "key [secret]."],
  ["a Google key", `?key=AIza${"aB3xy".repeat(7)}&q=1`, "?key=[secret]&q=1"],
  ["a JSON Web Token", `as eyJ${"aB3x".repeat(4)}.eyJ${"aB3x".repeat(4)}.c2ln, once`, "as [secret], once"],
  ["a bearer token", `Authorization: Bearer ${"aB3x".repeat(5)}`, "Authorization: Bearer [secret]"],
  ["a password in a setting", "DB_PASSWORD=hunter2hunter2 npm test", "DB_PASSWORD=[secret] npm test"],
  ["a key in JSON", '{"api_key": "aB3xaB3xaB3x"}', '{"api_key": "[secret]"}'],
])("%s is removed", async (_, text, expected) => {
  expect(await clean(text)).toBe(expected)
})

test.each([
  "const token = sha256Digest(body); password: process.env.DB_PASSWORD",
  "max_token=100000000, secret: required, API_KEY=$OPENAI_KEY_2",
  "Send a Bearer authentication-header to task-runner-for-2-queues-at-once.",
])("text that only speaks of secrets is left: %s", async (text) => {
  expect(await clean(text)).toBe(text)
})

test("a secret at the end of one field is removed, and the next field is left", async () => {
  const state = { key: PEM.slice(0, 90), url: "postgres://shop:s3cr3tW0rd9@db.internal/shop", note: "fine" }
  expect(await clean(state)).toEqual({ key: "[secret]", url: "[secret]", note: "fine" })
})

test("a value is known for a secret by its key", async () => {
  expect(await clean({ env: { DB_PASSWORD: "hunter2hunter2" } })).toEqual({ env: { DB_PASSWORD: "[secret]" } })
})

test("a password in a URL is removed", async () => {
  expect(await clean("postgres://shop:s3cr3tW0rd9@db.internal:5432/shop")).not.toContain("s3cr3tW0rd9")
})

test("our own keys are removed wherever they lie, and a placeholder is left", async () => {
  const state = { list: [{ "our-own-key": "it is our-own-key" }], note: "none of it", pass: true }
  expect(await clean(state, ["our-own-key", "none"])).toEqual({ ...state, list: [{ "[secret]": "it is [secret]" }] })
})
