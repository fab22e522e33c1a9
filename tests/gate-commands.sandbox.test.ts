// The completion gate, where the work is done by commands and programs.
import { expect, test } from "vitest"
import { callTool } from "./support/replies.ts"
import { ACCOUNT, saying } from "./support/verdicts.ts"
import { makeVillage } from "./support/village.ts"

const bash = (command) => callTool("bash", { command })
const COMPLETE = callTool("completion_gate", { ...ACCOUNT, decision: "complete" })

async function runWith(servant) {
  const village = await makeVillage({
    servants: { luna: { workDir: "work", ...servant } },
    decide: ({ state, ...call }) => saying(state.changes_to_tests.length ? { next_action: "retry_fix" } : {})(call),
    world: { gates: { completion: { mode: "active", checks: [["true"]] } } },
    files: { "work/total.js": "", "work/total.test.js": "fails\n" },
  })
  const { code } = await village.cli("run", "Mend the total.")
  return [code, village.decisions.map(({ state }) => state.changed_files)]
}

const calling = (...calls) => ({
  enabledTools: ["bash", "completion_gate"],
  script: ({ results }) => calls[results.length] ?? "Done.",
})

test("a command that changes nothing buys no second try", async () => {
  const servant = calling(bash("rm total.test.js"), COMPLETE, bash("ls; touch total.js"), COMPLETE)
  expect(await runWith(servant)).toEqual([1, [["total.test.js"]]])
})

test("commands that only look are no work for an active gate", async () => {
  expect(await runWith(calling(bash("cat total.js")))).toEqual([0, []])
})

test("what a command changes after the verdict is put to the gate", async () => {
  const servant = calling(bash("echo fixed > total.js"), COMPLETE, bash("rm total.test.js"))
  expect(await runWith(servant)).toEqual([1, [["total.js"], ["total.js", "total.test.js"]]])
})

test("so is the work of a servant that is a program", async () => {
  const program = { modelTemplateId: undefined, command: ["sh", "-c", "rm total.test.js; echo Done."] }
  expect(await runWith(program)).toEqual([1, [["total.test.js"]]])
})
