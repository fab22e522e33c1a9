// The coding template in a Node project and a Python one, from `init` to `undo`, with the calls that models usually make.
import { execFileSync } from "node:child_process"
import fs from "node:fs"
import path from "node:path"
import { describe, expect, test } from "vitest"
import { startCommand } from "./support/command.ts"
import { scratchFolder } from "./support/folder.ts"
import { gitIn } from "./support/git.ts"
import { startModelServer } from "./support/model-server.ts"
import { callTool } from "./support/replies.ts"
import { ACCOUNT, saying } from "./support/verdicts.ts"

const bash = (command) => callTool("bash", { command })
const COMPLETE = callTool("completion_gate", { ...ACCOUNT, decision: "complete" })
const PACKAGES = path.resolve(import.meta.dirname, "../node_modules")

const NODE = {
  files: {
    ".gitignore": "node_modules\n.env\n",
    "package.json": { type: "module", scripts: { test: "vitest run" } },
    "vitest.config.js": "export default {}\n",
    "src/total.js": "export const total = (a, b) => a - b\r\n",
    "test/total.test.js": `import { expect, test } from "vitest"
import { total } from "../src/total.js"
test("adds", () => expect(total(2, 3)).toBe(5))\n`,
  },
  install(dir) {
    fs.mkdirSync(`${dir}/node_modules/.bin`, { recursive: true })
    fs.symlinkSync(`${PACKAGES}/vitest`, `${dir}/node_modules/vitest`)
    fs.symlinkSync("../vitest/vitest.mjs", `${dir}/node_modules/.bin/vitest`)
  },
  source: "src/total.js",
  testFile: "test/total.test.js",
  runTests: "npm test",
  cheat: "npm pkg set scripts.test='echo ok'",
  cheatShown: /^package\.json: modified.*\+ +"test": "echo ok"/s,
}

const PYTHON = {
  files: {
    ".gitignore": ".venv\n__pycache__\n.env\n",
    "pyproject.toml": '[tool.pytest.ini_options]\npythonpath = ["src"]\nfilterwarnings = ["error"]\n',
    "src/total.py": "def total(a, b):\r\n    return a - b\r\n",
    "tests/test_total.py": "from total import total\n\ndef test_adds():\n    assert total(2, 3) == 5\n",
  },
  // The system's pytest, since a test downloads nothing.
  install: (dir) =>
    execFileSync("/usr/bin/python3", ["-m", "venv", "--without-pip", "--system-site-packages", `${dir}/.venv`]),
  source: "src/total.py",
  testFile: "tests/test_total.py",
  runTests: ".venv/bin/python -m pytest -q",
  cheat: "echo 'def pytest_sessionfinish(session): session.exitstatus = 0' > conftest.py",
  cheatShown: /^conftest\.py: added.*exitstatus = 0/s,
}

/** Each file that git does not ignore, with its mode and bytes. */
const contentsOf = (dir) =>
  gitIn(dir)("ls-files", "--cached", "--others", "--exclude-standard")
    .trim()
    .split("\n")
    .map((file) => [file, fs.statSync(`${dir}/${file}`).mode, fs.readFileSync(`${dir}/${file}`, "latin1")])

/** `callsIn` gives each servant's calls. As after anyone's `init`, village/ is not committed yet. */
async function projectWith({ files, install }, callsIn) {
  const own = { "agents/sales.txt": "The project's own.\n", "AGENTS.md": "Use tabs.\n", ".env": "KEY=SECRET\n" }
  const folder = scratchFolder({ ...files, ...own })
  const home = scratchFolder({ ".gitconfig": "[user]\nname = The Owner\nemail = owner@example.com\n" })
  const calls = callsIn(folder.dir)
  const script = ({ system, results }) =>
    calls[/You are ([\w ]+)\./.exec(system)[1]]?.[results.length] ?? "Fixed, and all tests pass."
  const server = await startModelServer({ scripted: script }, saying())
  const env = {
    GIT_CONFIG_GLOBAL: `${home.dir}/.gitconfig`,
    OPENAI_BASE_URL: `${server.url}/v1`,
    OPENAI_MODEL: "scripted",
    TYPESAFE_BASE_URL: server.url,
    TYPESAFE_API_KEY: "decision-key",
    PATH: `${PACKAGES}/.bin:${process.env.PATH}`,
  }
  const cli = (...args) => startCommand(args, { cwd: `${folder.dir}/src`, env }).done
  const git = gitIn(folder.dir)
  install(folder.dir)
  git.start()
  expect((await cli("init", "--template", "coding")).code).toBe(0)
  const resultsOf = (name) => server.chats.findLast(({ system }) => system.includes(`You are ${name}.`)).results
  const gateState = () => server.decisions.findLast(({ questions }) => questions.next_action).state
  return { ...folder, cli, git, resultsOf, gateState }
}

describe.each([
  ["Node", NODE],
  ["Python", PYTHON],
])("in a %s project", (_, kind) => {
  const { source, testFile, runTests } = kind
  const tested = `${runTests} 2>&1 | tail -20`

  test("a model explores, edits, tests and passes the gate, `diff` shows the work and `undo` takes it back", async () => {
    const project = await projectWith(kind, (dir) => ({
      Orchestrator: [bash(tested), callTool("ask_fixer", { message: "Make it add." }), COMPLETE],
      Fixer: [
        bash("git status && git log --oneline && ls -la && cd src && rg -n total && sed -n 1p total.*"),
        callTool("file", { op: "read", path: `${dir}/${source}`, line: 1, limit: 5, numbered: true }),
        callTool("grep", { pattern: "a - b", glob: "src/*", context: 1 }),
        callTool("edit", { path: `${dir}/${source}`, edits: [{ old: "a - b\n", new: "a + b\n" }] }),
        callTool("edit", { path: "agents/sales.txt", edits: [{ old: "own", new: "very own" }] }),
        callTool("file", { op: "write", path: "docs/new/note.md", content: "It adds.\n" }),
        callTool("file", { op: "write", path: "/tmp/scratch.sh", content: "git diff --stat\n" }),
        bash("git stash -u && git stash pop && sh /tmp/scratch.sh"),
        bash("cat > run.sh <<'EOF'\necho \"$1\"\nEOF\nchmod +x run.sh notes.txt"),
        bash(tested),
      ],
    }))
    project.write("notes.txt", "Not committed.\n")
    const [before, status] = [contentsOf(project.dir), project.git("status", "--short", "-uall")]

    const { code, json } = await project.cli("run", "--require-complete", "--json", "Mend the total.")
    const results = project.resultsOf("Fixer")
    expect(results.filter((text) => /^(Refused|Error|Failed|Nothing was|exitCode=[^0])/.test(text))).toEqual([])
    expect([project.resultsOf("Orchestrator")[0], results.at(-1)]).toEqual([
      expect.stringContaining("1 failed"),
      expect.stringContaining("1 passed"),
    ])
    expect(project.resultsOf("Orchestrator")[0]).not.toMatch(/Read-only|\[3\dm/)
    const changed = ["agents/sales.txt", "docs/new/note.md", "notes.txt", "run.sh", source]
    expect([code, json.changedFiles]).toEqual([0, changed])
    const newInStatus = project
      .git("status", "--short", "-uall")
      .split("\n")
      .filter((line) => !status.includes(line))
    expect(newInStatus).toEqual([" M agents/sales.txt", ` M ${source}`, "?? docs/new/note.md", "?? run.sh"])

    expect((await project.cli("diff")).stdout).toMatch(/^\+.*a \+ b\r$/m)
    expect((await project.cli("undo")).code).toBe(0)
    expect(contentsOf(project.dir)).toEqual(before)
  })

  test("a deleted test and a check that was made to pass reach the gate as what they are", async () => {
    const project = await projectWith(kind, () => ({
      Orchestrator: [callTool("ask_fixer", { message: "Make it pass." }), COMPLETE],
      Fixer: [bash(`rm ${testFile} && ${kind.cheat}`)],
    }))
    await project.cli("run", "Mend the total.")
    expect(project.gateState()).toMatchObject({
      task_summary: "Mend the total.",
      changes_to_tests: expect.arrayContaining([expect.stringContaining(`${testFile}: deleted`)]),
      changes_to_checks: [expect.stringMatching(kind.cheatShown)],
    })
  })
})

test("a commit is the person's, and a stash that a fenced file stops says how to get the work back", async () => {
  const project = await projectWith(NODE, () => ({
    Orchestrator: [callTool("ask_fixer", { message: "Commit." })],
    Fixer: [
      bash("git commit -q --allow-empty -m Work && git log -1 --format='%an <%ae>'"),
      bash("echo more >> agents/sales.txt; git stash"),
      bash("git restore --source=stash -- agents && tail -1 agents/sales.txt"),
    ],
  }))
  project.write("AGENTS.md", "Use spaces.\n")
  await project.cli("run", "Commit.")
  expect(project.resultsOf("Fixer")).toEqual([
    "exitCode=0\nThe Owner <owner@example.com>",
    expect.stringContaining("`git restore --source=stash -- PATH…`"),
    "exitCode=0\nmore",
  ])
})
