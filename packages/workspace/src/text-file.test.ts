import * as Effect from "effect/Effect"
import { expect, test } from "vitest"
import { scratchVillage } from "../../../tests/support/scratch-village.ts"
import { writeTextAtomically } from "./text-file.ts"

test("a workspace file that is saved again keeps its BOM and CRLF", async () => {
  const v = scratchVillage({ "judge.toml": "\uFEFFa = 1\r\n" })
  await Effect.runPromise(writeTextAtomically(v.at("judge.toml"), "a = 1\nb = 2\n"))
  expect(v.read("judge.toml")).toBe("\uFEFFa = 1\r\nb = 2\r\n")
})
