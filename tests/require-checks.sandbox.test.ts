import fs from "node:fs"
import { expect, test } from "vitest"
import { BIN } from "./support/command.ts"
import { gitIn } from "./support/git.ts"
import { callTool } from "./support/replies.ts"
import { makeVillage } from "./support/village.ts"

const total = (operator) => `exports.total = (a, b) => a ${operator} b\n`

/** Its test needs an ignored dependency, reaches its own package through a link, and writes a file. */
async function repository({ operator = "+", script, sandbox = true, checks = [["node", "check.js"]] } = {}) {
  const village = await makeVillage({
    servants: { luna: { workDir: "work", sandbox, script } },
    world: { gates: { completion: { checks } } },
    files: {
      "work/.gitignore": "node_modules\ndist\n",
      "work/dist/ran": "",
      "work/node_modules/five/index.js": "module.exports = 5\n",
      "work/shop/index.js": total(operator),
      "work/check.js": `const fs = require("fs")
        fs.mkdirSync("dist", { recursive: true })
        fs.writeFileSync("dist/ran", "x")
        require("assert").equal(require("shop").total(2, 3), require("five"))
        require("assert").ok(!fs.existsSync("unstaged"))`,
    },
  })
  fs.symlinkSync("../shop", `${village.dir}/work/node_modules/shop`)
  const git = gitIn(`${village.dir}/work`)
  git.start()
  return { ...village, git }
}

test.each([
  [0, "+", ["run"]],
  [1, "-", ["run"]],
  [1, "-", ["gate", "completion"]],
])("--require-checks exits %i with no message and no model (%#)", async (expected, operator, command) => {
  const repo = await repository({ operator })
  const { code, stderr } = await repo.cli(...command, "--require-checks")
  expect([code, repo.chats]).toEqual([expected, []])
  expect(stderr).toMatch(expected ? /-1 == 5[^]*check node check.js: failed/ : /check node check.js: passed/)
})

test.each([
  [0, "+"],
  [1, "*"],
])("after a request it exits %i on the work that was done, with no decision model", async (expected, operator) => {
  const fix = callTool("file", { op: "write", path: "shop/index.js", content: total(operator), overwrite: true })
  const repo = await repository({ operator: "-", script: ({ results }) => (results.length ? "Fixed." : fix) })
  const { code, json } = await repo.cli("run", "--require-checks", "--json", "Mend it.")
  expect([code, json.completion.required, json.completion.gate]).toEqual([expected, "checks", undefined])
})

test.each([[[]], [["go"]]])("with no check to run it is refused, and passes nothing (%#)", async (message) => {
  const { code, stderr } = await (await repository({ checks: [] })).cli("run", "--require-checks", ...message)
  expect([code, stderr]).toEqual([2, expect.stringContaining("gates.completion.checks")])
})

test.each([
  [1, "-", "+", true, []],
  [0, "+", "-", true, []],
  [0, "+", "-", false, []],
  [0, "+", "-", true, ["Look."]],
])(
  "--staged exits %i with `%s` staged and `%s` on disk, and touches neither (%#)",
  async (expected, staged, onDisk, sandbox, message) => {
    const repo = await repository({ operator: "*", sandbox })
    repo.write("work/shop/index.js", total(staged))
    repo.git("add", "-A")
    repo.write("work/shop/index.js", total(onDisk))
    repo.write("work/unstaged", "x")
    repo.git("add", "--intent-to-add", "unstaged")
    const state = () => ["work/shop/index.js", "work/dist/ran", "work/.git/index"].map((file) => repo.read(file))
    const before = state()
    const { code, stderr } = await repo.cli("run", "--require-checks", "--staged", ...message)
    expect([code, state()], stderr).toEqual([expected, before])
  },
)

test("in a pre-commit hook, --staged checks the index that is being committed", async () => {
  const repo = await repository()
  const hook = `#!/bin/sh\nexec "${process.execPath}" "${BIN}" run --workspace .. --staged\n`
  fs.writeFileSync(`${repo.dir}/work/.git/hooks/pre-commit`, hook, { mode: 0o755 })
  repo.write("work/shop/index.js", total("-"))
  expect(() => repo.git("commit", "-am", "Break it")).toThrow(/check node check.js: failed/)
  repo.git("commit", "--allow-empty", "-m", "Leave it out")
  repo.git("add", "-A")
  repo.write("work/note", "")
  repo.git("add", "note")
  repo.git("commit", "-m", "Only the note", "note")
  expect(repo.git("log", "--format=%s")).toBe("Only the note\nLeave it out\nStart\n")
})
