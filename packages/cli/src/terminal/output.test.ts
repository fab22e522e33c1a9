import { expect, test } from "vitest"
import { render, styled } from "./output.ts"

const HOSTILE = "\x1b]0;title\x07a\rb\u009b2J\u202e\r\n\tend"
const stream = (isTTY: boolean) => Object.assign(Object.create(process.stdout), { isTTY })

test("a terminal is shown control sequences, and never obeys them", () => {
  expect(render(stream(true), [HOSTILE])).toBe("�]0;title�a�b�2J�\n\tend")
})

test("a pipe gets text unchanged, and no colour", () => {
  expect(render(stream(false), [HOSTILE, styled("red", "!")])).toBe(`${HOSTILE}!`)
})
