// The journal's file when it is taken away, is damaged, is locked, or must forget.
import { execFileSync, spawn } from "node:child_process"
import fs from "node:fs"
import Sqlite from "better-sqlite3"
import { describe, expect, onTestFinished, test } from "vitest"
import { BIN, until, watch } from "./support/command.ts"
import { serve, type TestDaemon } from "./support/daemon.ts"
import { callTool } from "./support/replies.ts"
import { makeVillage, type TestVillage } from "./support/village.ts"

const fileOf = ({ dir }: TestVillage) => `${dir}/.village/village.db`
const health = async (daemon: TestDaemon) => (await daemon.fetch("/healthz")).status

describe("taken away", () => {
  test.each(["", "/village.db", "/village.db-wal", "/processes"])(
    "without .village%s a daemon acknowledges nothing, until it is put back",
    async (part) => {
      const v = await makeVillage()
      const daemon = await serve(v)
      fs.renameSync(`${v.dir}/.village${part}`, `${v.dir}/aside`)
      const chat = { model: "luna", messages: [{ role: "user", content: "go" }] }
      const refused = [
        await daemon.call("/v1/requests", { message: "go" }),
        await daemon.call("/v1/chat/completions", chat),
      ]
      for (const { status, body } of refused)
        expect([status, body.error.message]).toEqual([503, expect.stringContaining("Put it back, or restart")])
      expect(await health(daemon)).toBe(503)

      fs.renameSync(`${v.dir}/aside`, `${v.dir}/.village${part}`)
      expect([await health(daemon), (await daemon.ask("go")).status, v.chats.length]).toEqual([200, "answered", 1])
    },
  )

  test("a backup that replaces the file under a daemon is refused by it, and whole for the next", async () => {
    const v = await makeVillage()
    const { request } = (await v.cli("run", "--json", "before")).json
    fs.copyFileSync(fileOf(v), `${v.dir}/backup`)
    const daemon = await serve(v)
    await daemon.ask("after")
    fs.renameSync(`${v.dir}/backup`, fileOf(v))
    expect([await health(daemon), (await daemon.call("/v1/requests", { message: "go" })).status]).toEqual([503, 503])
    daemon.child.kill("SIGTERM")
    await daemon.done
    expect((await v.cli("conversation", "list", "--json")).json).toMatchObject([{ conversation: request }])
  })

  test("a side effect that the next process could not know of does not begin", async () => {
    const script = () => {
      fs.rmSync(`${v.dir}/.village`, { recursive: true })
      return callTool("remember", { text: "tea" })
    }
    const v = await makeVillage({ servants: { luna: { script, enabledTools: ["remember"] } } })
    expect((await v.cli("run", "--json", "go")).json).toMatchObject({
      status: "failed",
      error: expect.stringContaining("deleted or moved"),
    })
    expect(v.exists("agents/luna/Memory.md")).toBe(false)
  })
})

test.each([
  ["header", 0],
  ["tables", 2 * 4096],
])("doctor fails a journal with damage to its %s, and says what to do", async (_, offset) => {
  const v = await makeVillage()
  await v.cli("run", "go")
  expect((await v.cli("doctor")).code).toBe(0)
  fs.writeFileSync(fileOf(v), fs.readFileSync(fileOf(v)).fill(0xff, offset, offset + 8192))
  expect(await v.cli("doctor")).toMatchObject({ code: 2, stdout: expect.stringMatching(/✗ journal.*move it aside/) })
})

describe("with another process suspended", () => {
  test("a daemon that cannot get the lock goes on answering, says why it waits, and fails no request", async () => {
    const v = await makeVillage()
    const daemon = await serve(v)
    const first = await daemon.ask("first")
    const holder = new Sqlite(fileOf(v)).exec("BEGIN IMMEDIATE")
    onTestFinished(() => void holder.close())
    const waiting = [daemon.ask("second"), daemon.ask("third")]
    await until(() => daemon.output.stderr.includes("Waiting for another process"))
    expect(await health(daemon)).toBe(200)
    expect((await daemon.call(`/v1/requests/${first.request}`)).body).toEqual(first)
    expect((await daemon.call("/v1/requests")).body.requests).toHaveLength(1)

    holder.exec("COMMIT")
    expect(await Promise.all(waiting)).toMatchObject([{ status: "answered" }, { status: "answered" }])
  })

  test("Ctrl-Z never stops a batch while it holds the lock", async () => {
    const rows = Array.from({ length: 50_000 }, (_, id) => JSON.stringify({ id, message: "go" })).join("\n")
    const v = await makeVillage({ files: { "rows.jsonl": rows } })
    // The system ignores the signal unless the process is a job, as a shell with job control makes it.
    const job = 'set -m; "$@" </dev/null >/dev/null & echo $!; read -r; kill -KILL $!'
    const shell = watch(
      spawn("bash", ["-c", job, "-", process.execPath, BIN, "batch", "rows.jsonl"], { cwd: v.dir }),
      null,
    )
    const pid = Number(await until(() => shell.output.stdout))
    try {
      for (let times = 0; times < 40; times++) {
        const before = v.chats.length
        await until(() => v.chats.length > before)
        process.kill(pid, "SIGTSTP")
        await until(() => execFileSync("ps", ["-o", "state=", "-p", `${pid}`], { encoding: "utf8" }).startsWith("T"))
        const other = new Sqlite(fileOf(v), { timeout: 0 })
        expect(() => other.exec("BEGIN IMMEDIATE; COMMIT")).not.toThrow()
        other.close()
        process.kill(pid, "SIGCONT")
      }
    } finally {
      shell.child.stdin.end()
      await shell.done
    }
  })
})

test.each(["conversation rm", "retention"])("%s takes the text off the disk, under a running daemon", async (way) => {
  const v = await makeVillage({ files: { "agents/luna/Memory.md": "- MARK in memory" } })
  const holders = () =>
    fs
      .readdirSync(`${v.dir}/.village`, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile() && fs.readFileSync(`${entry.parentPath}/${entry.name}`).includes("MARK"))
      .map(({ name }) => name)
  const daemon = await serve(v)
  for (const length of [1, 300, 5000]) await daemon.ask("MARK ".repeat(length), { conversation: "room" })
  await daemon.ask("saw the memory too")
  fs.rmSync(`${v.dir}/agents/luna/Memory.md`)
  expect(holders()).not.toEqual([])

  if (way === "retention") {
    v.write("world.json", { ...JSON.parse(v.read("world.json")), retentionDays: 1 })
    const later = `const { now } = Date; Date.now = () => now() + 2 * 86_400_000`
    const env = { NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(later)}` }
    expect((await v.start(["resume"], { env }).done).code).toBe(0)
  } else expect((await v.cli("conversation", "rm", "room")).code).toBe(0)
  expect(holders()).toEqual([])
  expect((await daemon.ask("go", { conversation: "room" })).status).toBe("answered")
})
