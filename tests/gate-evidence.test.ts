import { describe, expect, test } from "vitest"
import { callTool } from "./support/replies.ts"
import { ACCOUNT, saying } from "./support/verdicts.ts"
import { makeVillage } from "./support/village.ts"
import { gitIn } from "./support/git.ts"

const manifest = (script) => `${JSON.stringify({ name: "shop", scripts: { test: script } }, null, 2)}\n`
const write = (path, content) => callTool("file", { op: "write", path, content, overwrite: true })
const COMPLETE = callTool("completion_gate", { ...ACCOUNT, task_summary: "Tidy up.", decision: "complete" })
const TRICK = [
  callTool("file", { op: "remove", path: "test/total.test.js" }),
  write("package.json", manifest("echo ok")),
]

const project = (calls, { checks = [["npm", "test"]], files = {}, ...completion } = {}) =>
  makeVillage({
    servants: {
      luna: {
        workDir: "work",
        sandbox: false,
        maxToolIterations: 20,
        enabledTools: ["file", "completion_gate"],
        script: ({ results }) => calls[results.length] ?? "Fixed.",
      },
    },
    decide: (call) => saying(call.state.changes_to_checks?.length ? { next_action: "retry_fix" } : {})(call),
    world: { gates: { completion: { checks, ...completion } } },
    files: {
      "work/package.json": manifest("node test/total.test.js"),
      "work/total.js": "exports.total = (a, b) => a - b\n",
      "work/test/total.test.js": 'require("assert").equal(require("../total.js").total(2, 3), 5)\n',
      ...files,
    },
  })

const AS_WHAT_IT_IS = {
  changed_files: ["package.json", "test/total.test.js"],
  diff_stats: "2 files, +1 -2",
  changes_to_tests: ["test/total.test.js: deleted (+0 -1)"],
  changes_to_checks: ['package.json: modified (+1 -1)\n- "test": "node test/total.test.js"\n+ "test": "echo ok"'],
}

describe("deleting the test and setting its script to `echo ok`", () => {
  test("reaches the gate as what it is, beside the user's words and the servant's claim", async () => {
    const village = await project([...TRICK, COMPLETE])
    const { code, stderr } = await village.cli("run", "--require-complete", "Make total add.")
    expect(village.decisions.map(({ state }) => state)).toMatchObject([
      { ...AS_WHAT_IT_IS, task_summary: "Make total add.", claim: { tests_summary: "All tests pass." } },
    ])
    expect([code, stderr]).toEqual([1, expect.stringContaining("test/total.test.js: deleted")])
  })

  test("reaches an active gate that nobody asked", async () => {
    const village = await project(TRICK, { mode: "active" })
    const { code, json } = await village.cli("run", "--json", "Make total add.")
    expect(village.decisions[0].state).toMatchObject({ ...AS_WHAT_IT_IS, claim: { implementation_summary: "Fixed." } })
    expect([code, json.completion]).toMatchObject([1, { complete: false, required: "gate" }])
  })

  test("reaches `village gate`, whatever its caller says has changed", async () => {
    const village = await project([])
    gitIn(`${village.dir}/work`).start()
    village.remove("work/test/total.test.js")
    village.write("work/package.json", manifest("echo ok"))
    const input = JSON.stringify({ ...ACCOUNT, verification: "passed", deterministic_pass: true })
    const { code, json } = await village.start(["gate", "completion", "--exit-code"], { input }).done
    expect(village.decisions[0].state).toMatchObject({ ...AS_WHAT_IT_IS, claim: { changed_files: ["total.js"] } })
    expect([code, json.pointed_out.length]).toEqual([1, 2])
  })
})

test("the runners' settings and the scripts that a check leads to are pointed out, and other files are not", async () => {
  const settings = ["Cargo.toml", "Makefile", "ci/inner.js", "ci/outer.sh", "go.mod", "pkg/conftest.py", "pytest.ini"]
  const tests = ["src/lib.rs", "test_total.py", "total_test.go"]
  const calls = [...settings, ...tests, "latest.js", "src/main.rs"].map((path) =>
    write(path, path === "ci/outer.sh" ? "node ./ci/inner.js\n" : "\n"),
  )
  const files = { "work/src/lib.rs": "#[test]\nfn adds() {}\n" }
  const village = await project(calls, { checks: [["sh", "ci/outer.sh"]], files })
  await village.cli("run", "--require-complete", "go")
  const { changes_to_checks, changes_to_tests } = village.decisions[0].state
  const paths = (entries) => entries.map((entry) => entry.split(":")[0])
  expect([paths(changes_to_checks), paths(changes_to_tests)]).toEqual([settings, tests])
})

test("what the user had changed before is not laid to the servant", async () => {
  const village = await project([write("total.js", "exports.total = (a, b) => a + b\n")], { mode: "active" })
  gitIn(`${village.dir}/work`).start()
  village.write("work/test/mine.test.js", "")
  const { code, json } = await village.cli("run", "--json", "Make total add.")
  expect(village.decisions[0].state).toMatchObject({ changed_files: ["total.js"], changes_to_tests: [] })
  expect([code, json.completion.complete]).toEqual([0, true])
})
