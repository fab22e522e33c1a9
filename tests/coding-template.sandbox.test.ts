import { execFile, execFileSync } from "node:child_process"
import fs from "node:fs"
import { expect, test } from "vitest"
import { parse } from "yaml"
import { BIN, startCommand } from "./support/command.ts"
import { scratchFolder } from "./support/folder.ts"
import { startModelServer } from "./support/model-server.ts"
import { callTool } from "./support/replies.ts"
import { ACCOUNT, FINDINGS, saying } from "./support/verdicts.ts"

const total = (operator) => `exports.total = (a, b) => a ${operator} b\n`
const READ_DIFF = callTool("bash", { command: "git status --short && git diff" })
const COMPLETE = callTool("completion_gate", { ...ACCOUNT, decision: "complete" })
const INVESTIGATE_AND_FIX = [
  callTool("plan", {
    tasks: ["explorer_code", "explorer_tests"].map((to) => ({ to, message: "Why is the total wrong?" })),
  }),
  callTool("explorer_gate", { ...FINDINGS, decision: "proceed_to_fix" }),
  callTool("ask_fixer", { message: "Make it add." }),
]

const NODE_PROJECT = {
  "package.json": { scripts: { test: "node --test --test-reporter=tap" } },
  "total.js": total("-"),
  "total.test.js": 'require("node:test")("adds", (t) => t.assert.equal(require("./total.js").total(2, 3), 5))',
}

/** A repository with one failing test and the coding template. Its servants make the calls given, and claim success. */
async function repository(calls, decide = saying(), files = NODE_PROJECT) {
  const script = ({ system, results }) =>
    calls[/You are ([\w ]+)\./.exec(system)[1]]?.[results.length] ?? "Fixed, and all tests pass."
  const server = await startModelServer({ scripted: script }, decide)
  const folder = scratchFolder(files)
  const env = {
    OPENAI_BASE_URL: `${server.url}/v1`,
    OPENAI_MODEL: "scripted",
    TYPESAFE_BASE_URL: server.url,
    TYPESAFE_API_KEY: "decision-key",
  }
  const cli = (...args) => startCommand(args, { cwd: folder.dir, env }).done
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=test", "-c", "user.email=test@example.com", ...args], { cwd: folder.dir })
  const commit = () => {
    git("add", "-A")
    return git("commit", "-qm", "Work")
  }
  git("init", "-q")
  expect((await cli("init", "--template", "coding")).code).toBe(0)
  commit()
  const resultsOf = (name) => server.chats.findLast(({ system }) => system.includes(`You are ${name}.`)).results
  return { ...folder, ...server, env, cli, commit, resultsOf }
}

const fixingWith = (operator) => ({
  Orchestrator: [...INVESTIGATE_AND_FIX, READ_DIFF, COMPLETE],
  Fixer: [
    callTool("file", { op: "read", path: "total.js" }),
    callTool("edit", { path: "total.js", edits: [{ old: "a - b", new: `a ${operator} b` }] }),
    callTool("bash", { command: "grep -rq no-such-text . || npm test 2>&1 | grep '^# pass'" }),
  ],
})

test("a fixer claims success while a required check fails, and the request is not complete", async () => {
  const repo = await repository(fixingWith("*"))
  const { code, json } = await repo.cli("run", "--require-complete", "--json", "Mend the total.")
  expect([code, json.answer, repo.read("total.js")]).toEqual([4, "Fixed, and all tests pass.", total("*")])
  expect(json.completion).toMatchObject({
    complete: false,
    checks: [{ command: ["npm", "test"], status: "failed", exitCode: 1, tests: { failed: 1 } }],
    gate: { status: "unavailable", reason: "checks_failed", would_auto_apply: false, decided: "complete" },
  })
  expect(repo.decisions.filter(({ questions }) => questions.next_action)).toEqual([])
})

test("a fix that works passes both gates in shadow, and its answer is reviewed", async () => {
  const repo = await repository(fixingWith("+"))
  const { code, json } = await repo.cli("run", "--require-complete", "--json", "Mend the total.")
  expect([code, json.partial, json.review.reason]).toEqual([0, false, "no_findings"])
  expect(json.completion).toMatchObject({
    checks: [{ status: "passed", tests: { passed: 1 } }],
    gate: { mode: "shadow", would_auto_apply: true },
    explorer: { mode: "shadow", action: "proceed_to_fix" },
  })
  expect(repo.resultsOf("Orchestrator")[3]).toContain(`+${total("+").trim()}`)
  expect(repo.resultsOf("Fixer")[2]).toBe("exitCode=0\n# pass 1")
  expect(json.changedFiles).toEqual(["total.js"])
  expect(repo.resultsOf("Orchestrator")[3]).toMatch(/^exitCode=0\n M total.js\ndiff/)
})

test("the budget and the rounds suffice to read forty files, one at a time", async () => {
  const names = Array.from({ length: 40 }, (_, n) => `src/part${n}.js`)
  const parts = Object.fromEntries(
    names.map((name) => [name, "exports.line = 'of some forty characters'\n".repeat(300)]),
  )
  const reads = names.map((path) => callTool("file", { op: "read", path }))
  const repo = await repository({ Orchestrator: reads }, saying(), { ...NODE_PROJECT, ...parts })
  expect((await repo.cli("run", "--json", "Read it all.")).json.status).toBe("answered")
  expect(repo.resultsOf("Orchestrator")).toHaveLength(40)
})

test("the sandbox keeps a read-only servant's command from writing", async () => {
  const repo = await repository({
    Orchestrator: [callTool("bash", { command: "git diff --output=total.js" })],
  })
  await repo.cli("run", "Look.")
  expect([repo.read("total.js"), repo.resultsOf("Orchestrator")[0]]).toEqual([
    total("-"),
    expect.not.stringContaining("exitCode=0"),
  ])
})

test.each([
  [0, "+", {}],
  [1, "*", {}],
  [1, "+", { scope_exceeded: 0.9 }],
])(
  "the CI recipe exits %i by the base branch's settings, though the change loosens its own",
  async (expected, operator, answers) => {
    const repo = await repository({ Orchestrator: [READ_DIFF] }, saying(answers))
    const gates = { completion: { checks: [], thresholds: { scope_max: 1 } } }
    repo.write("village/world.json", { ...JSON.parse(repo.read("village/world.json")), gates })
    repo.write("total.js", total(operator))
    repo.write("new.txt", "A new file.\n")
    repo.commit()

    const workflow = parse(repo.read("village/ci/require-complete.yml"))
    const script = workflow.jobs.complete.steps
      .slice(-2)
      .map(({ run }) => run)
      .join("")
    const tools = scratchFolder()
    fs.symlinkSync(BIN, `${tools.dir}/village`)
    const PATH = [tools.dir, process.env.PATH].join(":")
    const env = {
      ...repo.env,
      PATH,
      HOME: process.env.HOME,
      TMPDIR: tools.dir,
      RUNNER_TEMP: tools.dir,
      ...workflow.env,
      TASK: "Mend the total.",
    }
    const code = await new Promise((resolve) =>
      execFile("bash", ["-ec", script], { cwd: repo.dir, env }).on("close", resolve),
    )
    expect(code).toBe(expected)
    // Failed checks end the job before any model is called.
    if (operator === "*") return expect([repo.chats, repo.decisions]).toEqual([[], []])
    expect(repo.resultsOf("Orchestrator")[0]).toContain("+A new file.")
    const states = repo.decisions
      .filter(({ questions }) => questions.next_action)
      .map(({ state }) => state.changed_files)
    expect(states).toEqual([["new.txt", "total.js", "village/world.json"]])
  },
)
