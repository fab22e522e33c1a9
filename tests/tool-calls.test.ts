// Tool calls as models really make them, through each kind of tool.
import { writeFileSync } from "node:fs"
import path from "node:path"
import { expect, test } from "vitest"
import { inTurn } from "./support/replies.ts"
import { makeVillage } from "./support/village.ts"

const times = (count, call) => Array.from({ length: count }, () => call)

test("a plan whose tasks are inside a string is delivered, and a misspelt argument changes nothing", async () => {
  const tasks = JSON.stringify([{ to: "ix", message: "one" }])
  const script = inTurn(
    ["plan", { tasks }],
    ["sd", { path: "a", pattern: ".", replacement: "!", literl: true, apply: true }],
  )
  const village = await makeVillage({
    servants: { luna: { script, workDir: "work", connectedAgents: ["ix", "zari"] }, ix: {}, zari: {} },
    files: { "work/a": "one." },
  })
  expect((await village.cli("run", "go")).json).toEqual([
    expect.stringContaining("ix answers"),
    "Error: invalid arguments for sd: there is no argument `literl`: did you mean `literal`?",
  ])
  expect(village.read("work/a")).toBe("one.")
})

test("a program's own tool gets what its schema asks for, and can be polled", async () => {
  const script = inTurn(...times(4, ["job", { ids: "[1, 2]" }]), ["job", { id: [3] }])
  const village = await makeVillage({ servants: { luna: { script, enabledTools: ["job"] } } })
  const { json } = await village.library(`
    let calls = 0
    const parameters = { type: "object", properties: { ids: { type: "array" } } }
    const job = { description: "A job", parameters, run: ({ ids }) => (++calls < 4 ? "pending" : ids) }
    await using village = await openVillage(".", { tools: { job } })
    console.log((await village.run("go")).answer)`)
  expect(json).toEqual([...times(3, "pending"), "[1,2]", expect.stringContaining("did you mean `ids`?")])
})

test("a command and a colleague can be polled, but a person is not asked over and over", async () => {
  const script = inTurn(
    ...times(3, ["run", { command: "echo", args: ["pending"] }]),
    ...times(3, ["ask_ix", { message: "Done yet?" }]),
    ...times(3, ["run", { command: "date" }]),
  )
  const luna = { script, workDir: "work", sandbox: false, enabledTools: ["run"], connectedAgents: ["ix"] }
  const files = { "agents/luna/run.json": { allow: ["echo *"] } }
  const village = await makeVillage({ servants: { luna, ix: {} }, files })
  expect((await village.cli("run", "go")).json).toEqual([
    ...times(3, expect.stringContaining("pending")),
    ...times(3, "ix answers"),
    ...times(2, expect.stringContaining("approval")),
    expect.stringContaining("repeated"),
  ])
})

test("a file that something else has changed is read again, however often it was the same", async () => {
  const poll = inTurn(...times(4, ["file", { op: "read", path: "status" }]))
  const script = (call) => {
    if (call.results.length === 3) writeFileSync(path.join(village.dir, "work/status"), "finished")
    return poll(call)
  }
  const village = await makeVillage({
    servants: { luna: { script, workDir: "work" } },
    files: { "work/status": "pending" },
  })
  expect((await village.cli("run", "go")).json).toEqual([
    "pending",
    "pending",
    expect.stringContaining("repeated"),
    "finished",
  ])
})
