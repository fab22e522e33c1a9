import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import path from "node:path"
import { judgeFile } from "@village/core/judges/judge.fixture"
import * as Effect from "effect/Effect"
import { afterEach, beforeEach, expect, test } from "vitest"
import { readCases } from "@village/workbench/cases/cases-reader"
import { casesPath, judgeExamples } from "./cases.ts"

const judge = { id: "desk", file: judgeFile([]) }
let dir
beforeEach(() => {
  dir = mkdtempSync(path.join(tmpdir(), "cases-"))
  mkdirSync(path.join(dir, "judges/desk"), { recursive: true })
})
afterEach(() => rmSync(dir, { recursive: true }))

const lines = (...cases) => cases.map((each) => JSON.stringify(each)).join("\n")
const examples = () => Effect.runPromise(judgeExamples(dir, judge))

function read(name, content) {
  const file = path.join(dir, name)
  writeFileSync(file, content)
  const servants = new Set(["ann", "bob"])
  return Effect.runPromise(
    readCases({ file, path: name, questions: judge.file.questions, servants, unasked: "refuse" }),
  )
}

test("a spreadsheet and JSON Lines give the same cases", async () => {
  const json = lines(
    { message: "Refund me", expect: { to: ["ann", "bob"] }, answers: { topic: "billing", urgent: false, effort: 2 } },
    { message: "Hello", expect: { do: "return" }, answers: { effort: null }, id: 7 },
  )
  const cases = await read("a.jsonl", `\n${json}`)
  expect(cases).toEqual([
    {
      line: 2,
      message: "Refund me",
      expect: ["ann", "bob"],
      answers: new Map(Object.entries({ topic: "billing", urgent: false, effort: 2 })),
    },
    { line: 3, message: "Hello", expect: [], answers: new Map() },
  ])
  const csv =
    "Message,Expect,Topic,answers.urgent,effort,id\nRefund me,ann bob,Billing ,FALSE,2.0,\nHello,Return,,,,7\n"
  expect(await read("a.csv", csv)).toEqual(cases)
  const packed = `message,expect,answers
Refund me,"[""ann"",""bob""]","{""topic"":""billing"",""urgent"":false,""effort"":2}"
Hello,"{""do"":""return""}",`
  expect(await read("b.csv", packed)).toEqual(cases)
})

test.each([
  [{ mesage: "x" }, "did you mean `message`?"],
  [{ message: " " }, "`message` is missing"],
  [{ message: "x", expected: { do: "return" } }, "did you mean `expect`?"],
  [{ message: "x", expect: "ann" }, "`expect` cannot be"],
  [{ message: "x", expect: { to: ["ann"], do: "return" } }, "`expect` cannot be"],
  [{ message: "x", expect: { to: ["anne"] } }, "did you mean `ann`?"],
  [{ message: "x", answers: { topik: "bug" } }, "did you mean `topic`?"],
  [{ message: "x", answers: { topic: "bugs" } }, "did you mean `bug`?"],
  [{ message: "x", answers: { effort: 0 } }, "from 1 to 3"],
  [{ message: "x", answers: { urgent: 0.5 } }, "true or false"],
])("the case %j is refused at its line", async (bad, words) => {
  const { message } = await read("a.jsonl", lines({ message: "fine" }, bad)).catch((error) => error)
  expect(message).toMatch(/^a\.jsonl:2: /)
  expect(message).toContain(words)
})

test("a bad line or label costs a judge nothing else that its cases teach", async () => {
  const renamed = { message: "Refund me", expect: "nobody", answers: { topic: "invoices", urgent: true } }
  const text = `\uFEFF${lines(renamed)}\r\n{"message": "cut sh\r\n[]\r\n${lines({ message: "Down", answers: { topic: "bug" } })}`
  writeFileSync(path.join(dir, casesPath("desk")), Buffer.concat([Buffer.from(text), Buffer.from([10, 0xff])]))
  expect(await examples()).toEqual([
    { message: "Refund me", answers: new Map([["urgent", true]]) },
    { message: "Down", answers: new Map([["topic", "bug"]]) },
  ])
})

test("a judge's examples are one array until its cases change", async () => {
  expect(await examples()).toEqual([])
  const labelled = { message: "Refund me", answers: { topic: "billing", dropped: true } }
  writeFileSync(path.join(dir, casesPath("desk")), lines(labelled, { message: "Unlabelled" }))
  const [first, second] = await Promise.all([examples(), examples()])
  expect(first).toEqual([{ message: "Refund me", answers: new Map([["topic", "billing"]]) }])
  expect(second).toBe(first)
  writeFileSync(path.join(dir, casesPath("desk")), lines(labelled, labelled))
  expect(await examples()).toHaveLength(2)
})
