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
])("%s is removed", async (_, text, expected) => {
  expect(await clean(text)).toBe(expected)
})

test("a password in a URL is removed", async () => {
  expect(await clean("postgres://shop:s3cr3tW0rd9@db.internal:5432/shop")).not.toContain("s3cr3tW0rd9")
})

test("our own keys are removed wherever they lie, and a placeholder is left", async () => {
  const state = { list: [{ "our-own-key": "it is our-own-key" }], note: "none of it", pass: true }
  expect(await clean(state, ["our-own-key", "none"])).toEqual({ ...state, list: [{ "[secret]": "it is [secret]" }] })
})
