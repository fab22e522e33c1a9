// Commands in the real sandbox, and a real terminal, which `script` provides.
import { spawn } from "node:child_process"
import { readdirSync } from "node:fs"
import { stripVTControlCharacters } from "node:util"
import { expect, test } from "vitest"
import { BIN, until, watch } from "./support/command.ts"
import { callTool, inTurn } from "./support/replies.ts"
import { makeVillage } from "./support/village.ts"

async function onTerminal(village, words): Promise<string> {
  const command = `"${process.execPath}" "${BIN}" ${words}`
  const env = { ...process.env, ...village.env, TERM: "xterm" }
  return (await watch(spawn("script", ["-qec", command, "/dev/null"], { cwd: village.dir, env }), null).done).stdout
}

test("each tool call leaves a line and an edit its diff, with no control character, and the log has none of it", async () => {
  const script = inTurn(
    ["file", { op: "read", path: "add.js" }],
    ["sd", { path: "add.js", pattern: "a - b", replacement: "a + b // \x1b]0;title\x07", apply: true }],
    ["file", { op: "read", path: "missing.js" }],
  )
  const v = await makeVillage({ servants: { ix: { workDir: "work", script } }, files: { "work/add.js": "a - b\n" } })
  const [ran, diff] = [await onTerminal(v, "run go"), await onTerminal(v, "diff")]
  expect(stripVTControlCharacters(ran)).toContain("· Ix  file read add.js\r\n")
  expect(stripVTControlCharacters(ran)).toContain("· Ix  sd add.js\r\n    @@ -1 +1 @@\r\n    -a - b\r\n    +a + b //")
  expect(stripVTControlCharacters(ran)).toMatch(/file read missing\.js {2}\S/)
  expect(diff).toContain("+a + b //")
  expect(ran + diff).not.toContain("\x1b]")
  expect((await v.cli("logs")).stdout).not.toContain("add.js")
})

test("what a command and its background process change is listed and undone, but not the sandbox's empty stand-ins", async () => {
  const script = async ({ results }) => {
    const command = "rm old.txt; (until [ -e go.log ]; do sleep 0.05; done; echo new > new.txt) >/dev/null 2>&1 &"
    if (results.length === 0) return callTool("bash", { command })
    v.write("go.log", "")
    await until(() => v.exists("new.txt"))
    v.remove("go.log")
    return "done"
  }
  const v = await makeVillage({
    servants: { ix: { workDir: ".", enabledTools: ["bash"], script } },
    files: { "old.txt": "old\n" },
  })
  const names = () => readdirSync(v.dir).filter((name) => name !== ".village")
  const before = names()
  expect((await v.cli("run", "--json", "go")).json.changedFiles).toEqual(["new.txt", "old.txt"])
  expect((await v.cli("undo")).code).toBe(0)
  expect([names(), v.read("old.txt")]).toEqual([before, "old\n"])
})
