import * as fs from "node:fs"
import path from "node:path"
import { expect, test } from "vitest"
import { until } from "./support/command.ts"
import { serve } from "./support/daemon.ts"
import { callTool, hang, inTurn, respond } from "./support/replies.ts"
import { makeVillage } from "./support/village.ts"

const write = (path, content) => ["file", { op: "write", path, content, overwrite: true }] as const
const files = { "work/a.txt": "old text\n", "work/.gitignore": "*.local\n", "work/notes.local": "mine\n" }
const villageWith = (script, more = {}) =>
  makeVillage({ servants: { ix: { workDir: "work", script, ...more } }, files })

/** Writes a.txt, and then does as `next` says. */
const afterWriting = (next) => (call) => (call.results.length === 0 ? callTool(...write("a.txt", "new\n")) : next(call))

test("a result lists what was changed, `diff` shows it, and `undo` puts it back once", async () => {
  const v = await villageWith(inTurn(write("a.txt", "new\n"), write("src/b.txt", "b\n"), write("notes.local", "x")))
  const { request, changedFiles } = (await v.cli("run", "--json", "go")).json
  expect(changedFiles).toEqual(["a.txt", "notes.local", "src/b.txt"])
  expect((await v.cli("diff")).stdout).toContain("--- a/a.txt\n+++ b/a.txt\n@@ -1 +1 @@\n-old text\n+new\n")

  v.write("work/src/b.txt", "edited\n")
  expect(await v.cli("undo")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("src/b.txt has been edited since"),
  })
  expect(v.read("work/a.txt")).toBe("new\n")

  v.write("work/src/b.txt", "b\n")
  expect(await v.cli("undo", request)).toMatchObject({
    code: 0,
    stdout: "restored a.txt\nrestored notes.local\nremoved  src/b.txt\n",
  })
  expect([v.read("work/a.txt"), v.read("work/notes.local"), v.exists("work/src")]).toEqual([
    "old text\n",
    "mine\n",
    false,
  ])
  expect(await v.cli("undo")).toMatchObject({ code: 0, stderr: expect.stringContaining("already undone") })
})

test("a file tool loses no file for good: a secret is put back, and one too large to copy is not replaced", async () => {
  const v = await villageWith(inTurn(write(".env.local", "KEY=\n"), write("dump.bin", "")))
  v.write("work/.env.local", "KEY=mine\n")
  v.write("work/dump.bin", "")
  const dump = path.join(v.dir, "work/dump.bin")
  fs.truncateSync(dump, 129 << 20)
  expect((await v.cli("run", "--json", "go")).json.changedFiles).toEqual([".env.local"])
  expect((await v.cli("undo")).code).toBe(0)
  expect([v.read("work/.env.local"), fs.statSync(dump).size]).toEqual(["KEY=mine\n", 129 << 20])
})

test("each row of a batch lists its own files, though the rows run together, and can be undone alone", async () => {
  const v = await villageWith(({ message, results }) =>
    results.length > 0 ? "done" : callTool(...write(`${/row\d/.exec(message)[0]}.txt`, "x")),
  )
  v.write("rows.csv", "message\nrow1\nrow2\n")
  const lines = (await v.cli("batch", "rows.csv")).stdout.trim().split("\n")
  const rows = lines.map((line) => JSON.parse(line)).toSorted((a, b) => a.id - b.id)
  expect(rows.map(({ changedFiles }) => changedFiles)).toEqual([["row1.txt"], ["row2.txt"]])
  await v.cli("undo", rows[0].request)
  expect([v.exists("work/row1.txt"), v.exists("work/row2.txt")]).toEqual([false, true])
})

test("a request that cannot write makes no snapshot", async () => {
  const v = await villageWith(inTurn(write("a.txt", "new\n")), { readOnly: true })
  expect((await v.cli("run", "--json", "go")).json).not.toHaveProperty("changedFiles")
  expect(v.exists(".village/snapshots.db")).toBe(false)
  expect(await v.cli("undo")).toMatchObject({ code: 0, stderr: expect.stringContaining("nothing to undo") })
})

test("with no snapshot there is no write, and the error says how to go on", async () => {
  const v = await villageWith(inTurn(write("a.txt", "new\n")))
  v.write(".village/snapshots.db", "damaged ".repeat(500))
  expect((await v.cli("run", "--json", "go")).json).toMatchObject({
    status: "failed",
    error: expect.stringContaining("Delete it"),
  })
  expect(v.read("work/a.txt")).toBe("old text\n")
})

test("a program that wrote through the library gets the list, and no idle thread keeps it running", async () => {
  const v = await villageWith(inTurn(write("a.txt", "new\n")))
  const source = `const village = await openVillage(".")
    console.log(JSON.stringify((await village.run("go")).changedFiles))`
  // Connections to PostgreSQL stay open until the village is closed.
  const ran = await v.library(source, { env: { VILLAGE_DATABASE_URL: undefined } })
  expect(ran).toMatchObject({ code: 0, json: ["a.txt"] })
})

test("a program's changes are listed, though it fails", async () => {
  const v = await villageWith(undefined, {
    command: ["sh", "-c", "rm a.txt; exit 1"],
    sandbox: false,
    modelTemplateId: undefined,
  })
  expect((await v.cli("run", "--json", "go")).json).toMatchObject({ status: "failed", changedFiles: ["a.txt"] })
  await v.cli("undo")
  expect(v.read("work/a.txt")).toBe("old text\n")
})

test.each([
  ["resume", "answered"],
  ["cancel", "cancelled"],
])(
  "after kill -9 a request can be undone once `%s` has ended it, and a person's edit stays",
  async (command, status) => {
    let isKilled = false
    const v = await villageWith(afterWriting(() => (isKilled ? "done" : hang())))
    const { child, done } = v.start(["run", "go"])
    await until(() => v.chats.length === 2)
    isKilled = child.kill("SIGKILL")
    await done
    v.write("work/mine.txt", "mine\n")
    const refused = await v.cli("undo")
    expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining("has not ended") })
    const request = /village cancel (\w+)/.exec(refused.stderr)[1]
    expect([(await v.cli(command, request, "--json")).json].flat()).toMatchObject([{ status, changedFiles: ["a.txt"] }])
    await v.cli("undo")
    expect([v.read("work/a.txt"), v.read("work/mine.txt")]).toEqual(["old text\n", "mine\n"])
  },
)

test("the daemon serves a request's diff, across a wait for a person", async () => {
  const script = inTurn(write("a.txt", "new\n"), ["ask_user", { question: "More?" }], write("b.txt", "b\n"))
  const v = await villageWith(script, { enabledTools: ["file", "ask_user"] })
  const daemon = await serve(v)
  const { request, conversation } = await daemon.ask("go")
  expect((await daemon.call(`/v1/requests/${request}/diff`)).body.diff).toContain("+new\n")
  v.write("work/mine.txt", "mine\n")
  expect((await daemon.ask("yes", { conversation })).changedFiles).toEqual(["a.txt", "b.txt"])
  expect((await daemon.call("/v1/requests/none/diff")).status).toBe(404)
})

test.each(["conversation rm", "retention"])("%s takes a request's snapshots off the disk", async (how) => {
  const v = await villageWith(afterWriting(() => respond(400)))
  const stored = () => fs.readFileSync(path.join(v.dir, ".village/snapshots.db"), "latin1")
  const { conversation, changedFiles } = (await v.cli("run", "--json", "go")).json
  expect(changedFiles).toEqual(["a.txt"])
  expect(stored()).toContain("old text")
  if (how === "retention") {
    v.write("world.json", { ...JSON.parse(v.read("world.json")), retentionDays: 1 })
    const later = "const { now } = Date; Date.now = () => now() + 2 * 86_400_000"
    await v.start(["resume"], { env: { NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(later)}` } })
      .done
  } else await v.cli("conversation", "rm", conversation)
  expect(stored()).not.toContain("old text")
})
