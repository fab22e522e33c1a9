import { expect, test } from "vitest"
import { toolLine } from "./tool-line.ts"

const told = (name, args, result = {}) =>
  toolLine({ name, arguments: JSON.stringify(args) }, { ok: true, text: "", ...result })

test.each([
  ["file", { op: "write", path: "a b.txt", content: "long" }, 'file write "a b.txt"'],
  ["file", { op: "move", path: "a", to: "b" }, "file move a b"],
  ["grep", { pattern: "a - b", path: "src" }, 'grep "a - b" src'],
  ["run", { command: "git", args: ["commit", "-m", "two words"] }, 'run git commit -m "two words"'],
  ["bash", { command: "cd src\nnpm test | tail" }, "bash cd src\\nnpm test | tail"],
  ["bash", { command: "echo \x1b[2J" }, "bash echo \\u{1b}[2J"],
  ["sd", { path: "a", pattern: "x", replacement: "y" }, "sd a (preview)"],
  ["ask", { to: "ix", message: "hello" }, "ask ix"],
  ["lookup", "not an object", "lookup"],
])("a call of %s with %j is told in one line", (name, args, sentence) => {
  expect(told(name, args)).toEqual({ sentence })
})

test("a call that went wrong says how, and only an edit that was made shows a diff", () => {
  const text = "Edited a.\n--- a\n+++ a\n@@ -1 +1 @@\n-x\n+y"
  expect(told("edit", { path: "a" }, { text }).diff).toEqual(["@@ -1 +1 @@", "-x", "+y"])
  expect(told("edit", { path: "a" }, { ok: false, text })).toEqual({ sentence: "edit a", trouble: "Edited a." })
  expect(told("bash", { command: "git diff" }, { text, exitCode: 1 })).toEqual({
    sentence: "bash git diff",
    trouble: "exit code 1",
  })
})
