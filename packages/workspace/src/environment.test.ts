import { expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import { scratchFolder } from "../../../tests/support/folder.ts"
import { loadEnvironment } from "./environment.ts"

const load = (text) => loadEnvironment(scratchFolder({ ".env": text }).dir)

it.effect("comments, blank lines, `export` and quoted values of several lines are read", () =>
  Effect.gen(function* () {
    const { file } = yield* load('# keys\r\n\r\n  export A = 1 # one\r\nEMPTY=\r\nB="two\r\nlines"\r\nC=x=y')
    expect(Object.fromEntries(file)).toEqual({ A: "1", B: "two\nlines", C: "x=y" })
  }),
)

it.effect.each([
  "KEY: secret",
  "KEY secret",
  "secret",
  "set KEY=secret",
  '$env:KEY="secret"',
  "KEY＝secret",
  'KEY="secret',
  "KEY= 'secret",
])("the line `%s` is refused by its number, and is not shown", (line) =>
  Effect.gen(function* () {
    const { message } = yield* Effect.flip(load(`A=1\n${line}\nB=2\n`))
    expect(message).toMatch(/\.env: line 2 sets no variable/)
    expect(message).not.toContain("secret")
  }),
)
