import { expect, test } from "vitest"
import { until } from "./support/command.ts"
import { hang, respond } from "./support/replies.ts"
import { makeVillage } from "./support/village.ts"

const echo = ({ message }) => message.split("\n\n[Time")[0].toUpperCase()
const lines = (...rows) => rows.map((row) => (typeof row === "string" ? row : JSON.stringify(row))).join("\n")
const byId = ({ jsonLines }) => Object.fromEntries(jsonLines.map(({ id, status, answer }) => [id, answer || status]))

test("a bad row stops no other, and a second run sends only what was not answered", async () => {
  let down = true
  const script = (call) => (down && call.message.includes("flaky") ? respond(400) : echo(call))
  const rows = lines(
    { id: "a", message: "one" },
    "{oops",
    { id: "b", message: "flaky" },
    { id: "c" },
    { message: "no id" },
  )
  const v = await makeVillage({ servants: { luna: { script } }, files: { "rows.jsonl": rows } })

  const first = await v.cli("batch", "rows.jsonl")
  expect([first.code, byId(first)]).toEqual([1, { a: "ONE", null: "failed", b: "failed", c: "failed", 5: "NO ID" }])
  expect(first.stderr).toMatch(/rows.jsonl:2: .*not valid JSON[^]*rows.jsonl:4: .*no text in `message`/)

  down = false
  v.write(
    "rows.jsonl",
    lines({ id: "b", message: "flaky" }, { id: "a", message: "one" }, { id: "c", message: "mended" }),
  )
  const second = await v.cli("batch", "rows.jsonl")
  expect([second.code, byId(second)]).toEqual([0, { a: "ONE", b: "FLAKY", c: "MENDED" }])
  expect(v.chats).toHaveLength(5)

  await v.cli("batch", "rows.jsonl", "--again")
  expect(v.chats).toHaveLength(8)
})

test("a spreadsheet's CSV gives each row under its own id, as text", async () => {
  const csv = '\uFEFFTicket;Body;Owner\r\n007;"two\r\nlines";x\r\n;;\r\n8;plain;y\r\n'
  const v = await makeVillage({ servants: { luna: { script: echo } }, files: { "t.csv": csv } })
  const run = await v.cli("batch", "t.csv", "--id-column", "ticket", "--message-column", "body")
  expect([run.code, byId(run)]).toEqual([0, { "007": "TWO\nLINES", 8: "PLAIN" }])
})

test("an id too long for a JSON number is refused rather than rounded", async () => {
  const v = await makeVillage({ files: { "rows.jsonl": '{"id": 12345678901234567890, "message": "hi"}' } })
  expect((await v.cli("batch", "rows.jsonl")).jsonLines).toMatchObject([
    { id: null, error: expect.stringMatching(/quotes/) },
  ])
})

test("what would fail every row is said once, before any is sent", async () => {
  const v = await makeVillage({ files: { "rows.jsonl": lines({ message: "hi" }), "t.csv": "text\nhi" } })
  for (const [args, said] of [
    [["rows.jsonl", "--to", "lina"], /did you mean `luna`/],
    [["rows.jsonl", "--max-cost", "1"], /has no price/],
    [["t.csv"], /column named `message`/],
    [["none.jsonl"], /no such file/],
  ]) {
    expect(await v.cli("batch", ...args)).toMatchObject({ code: 2, stdout: "", stderr: expect.stringMatching(said) })
  }
  expect(v.chats).toEqual([])
})

test("--max-cost covers the whole batch, across reruns", async () => {
  const v = await makeVillage({
    servants: { luna: { script: () => ({ text: "ok", usage: { input: 10, output: 1000 } }) } },
    model: { inputPerMtok: 0, outputPerMtok: 1000, maxOutputTokens: 1000 },
    files: { "rows.jsonl": lines(...[1, 2, 3, 4, 5].map((id) => ({ id, message: "hi" }))) },
  })
  for (const [dollars, sent, code] of [
    ["3", 3, 1],
    ["3", 3, 1],
    ["5", 5, 0],
  ]) {
    expect((await v.cli("batch", "rows.jsonl", "--max-cost", dollars)).code).toBe(code)
    expect(v.chats).toHaveLength(sent)
  }
})

test("a batch that was killed goes on from where each row was, and leaves a killed run alone", async () => {
  let stuck = true
  const v = await makeVillage({
    servants: {
      luna: {
        connectedAgents: ["ix"],
        script: ({ results }) => results[0] ?? { calls: [["ask_ix", { message: "help" }]] },
      },
      ix: { script: () => (stuck ? hang() : "helped") },
    },
    files: { "rows.jsonl": lines({ id: 1, message: "a" }, { id: 2, message: "b" }) },
  })
  const killed = [v.start(["batch", "rows.jsonl"]), v.start(["run", "apart"])]
  await until(() => v.chatsOf("ix").length === 3)
  for (const { child, done } of killed) await (child.kill("SIGKILL"), done)

  stuck = false
  expect(byId(await v.cli("batch", "rows.jsonl"))).toEqual({ 1: "helped", 2: "helped" })
  expect(v.chatsOf("luna")).toHaveLength(3 + 2)
  expect(await v.cli("resume")).toMatchObject({ code: 0, stdout: "helped\n" })
  expect(v.chatsOf("luna")).toHaveLength(3 + 3)
})
