import { expect, test } from "vitest"
import { respond } from "./support/replies.ts"
import { ACCOUNT, FINDINGS, saying } from "./support/verdicts.ts"
import { makeVillage } from "./support/village.ts"

const STATE = { ...ACCOUNT, verification: "npm test passed", deterministic_pass: true }

const gate = (village, state, ...args) =>
  village.start(["gate", ...args], { input: typeof state === "string" ? state : JSON.stringify(state) }).done

test.each(["completion", "explorer"])(
  "the %s gate takes its own example, needs no workspace and leaves no file",
  async (name) => {
    const village = await makeVillage({ decide: saying() })
    village.remove("world.json")
    const example = await village.cli("gate", name, "--example")
    const { code, json } = await gate(village, example.stdout, name)
    expect([code, json]).toMatchObject([0, { gate: name, status: "decided", mode: "shadow", auto_apply: false }])
    expect(village.decisions.map(({ state }) => state)).toEqual([example.json])
    expect(village.exists(".village")).toBe(false)
  },
)

test("world.json sets the mode and the thresholds, and --mode overrides the mode", async () => {
  const gates = { completion: { mode: "active", thresholds: { outcome_min: 0.7 } } }
  const village = await makeVillage({ decide: saying({ outcome_supported: 0.7 }), world: { gates } })
  expect((await gate(village, STATE, "completion")).json).toMatchObject({ action: "complete", auto_apply: true })
  expect((await gate(village, STATE, "completion", "--mode", "shadow")).json).toMatchObject({
    auto_apply: false,
    would_auto_apply: true,
  })
  expect((await gate(village, STATE, "completion", "--mode", "off")).json.reason).toBe("off")
  expect(village.decisions).toHaveLength(2)
})

test("failed checks are never complete, however certain the model would be, and it is not asked", async () => {
  const village = await makeVillage({ decide: saying() })
  const { code, json } = await gate(village, { ...STATE, deterministic_pass: false }, "completion", "--mode", "active")
  expect([code, json]).toMatchObject([
    0,
    { status: "unavailable", action: "orchestrator_review", auto_apply: false, reason: "checks_failed" },
  ])
  expect(village.decisions).toEqual([])
})

test.each([
  ["jev_error", { decide: () => respond(503) }, 1],
  ["unanswered", { decide: () => ({}) }, 1],
  ["no_decision_model", {}, 0],
  ["no_decision_model", { decide: saying(), world: { decisionModel: { provider: "local" } } }, 0],
])("the gate is unavailable for %s, and tries nothing twice (%#)", async (reason, spec, calls) => {
  const village = await makeVillage(spec)
  const { code, json } = await gate(village, STATE, "completion", "--exit-code")
  expect([code, json]).toMatchObject([4, { status: "unavailable", action: "orchestrator_review", reason }])
  expect(village.decisions).toHaveLength(calls)
})

test.each([
  [0, {}],
  [1, { next_action: "retry_fix" }],
  [1, { scope_exceeded: 0.5 }],
  [0, { outcome_supported: 0.9 }],
  [1, { outcome_supported: 0.899 }],
  [1, { unresolved_issue: 0.101 }],
])("--exit-code gives %i for %o", async (code, answers) => {
  const village = await makeVillage({ decide: saying(answers) })
  expect((await gate(village, STATE, "completion", "--exit-code")).code).toBe(code)
})

test.each([
  [{ ...STATE, remaining_issues: undefined }, "`remaining_issues` is missing"],
  [{ ...STATE, deterministic_pass: "true" }, "`deterministic_pass` must be true or false"],
  [{ ...STATE, changed_files: [7] }, "`changed_files[0]` must be a string"],
  [{ ...STATE, tests_summary: 7 }, "`tests_summary` must be a string or a list or an object"],
  ["{ not json", "standard input:1:"],
  ["", "there is no state"],
])("a malformed state exits 2 and names the fault (%#)", async (state, message) => {
  const village = await makeVillage({ decide: saying() })
  const { code, stdout, stderr } = await gate(village, state, "completion")
  expect([code, stdout, stderr, village.decisions]).toEqual([2, "", expect.stringContaining(message), []])
})

test.each([
  [
    "completion",
    {
      ...STATE,
      changed_files: [{ path: "total.js", added: 1 }],
      diff_stats: [{ path: "total.js", added: 1 }],
      tests_summary: { passed: 3, failed: 0 },
      review_findings: [{ severity: "low", text: "A long line" }],
    },
  ],
  ["explorer", { ...FINDINGS, remaining_unknowns: [{ question: "Since when?" }], external_sources: [{ url: "x" }] }],
])("the %s gate takes text, lists and objects as a script has them", async (name, state) => {
  const village = await makeVillage({ decide: saying() })
  expect((await gate(village, state, name)).json.status).toBe("decided")
  expect(village.decisions[0].state).toEqual(state)
})

test("only the state's own fields are sent, without secrets, and cut to size", async () => {
  const village = await makeVillage({ decide: saying(), files: { ".env": "SHOP_TOKEN=our-own-secret" } })
  const state = {
    ...STATE,
    transcript: "all that was said",
    root_cause_summary: `ghp_${"a1B2".repeat(9)}, decision-key and our-own-secret had expired.`,
    implementation_summary: "done ".repeat(500_000),
    remaining_issues: ["Refunds are still wrong."],
  }
  await gate(village, state, "completion")
  const sent = village.decisions[0].state
  expect(sent).toEqual({
    ...STATE,
    root_cause_summary: "[secret], [secret] and [secret] had expired.",
    implementation_summary: expect.stringMatching(/\[state truncated\]$/),
    remaining_issues: state.remaining_issues,
  })
  expect(JSON.stringify(sent)).toHaveLength(12_000)
})

test("the report counts how often the gate agreed with what its callers had decided", async () => {
  const village = await makeVillage({ decide: saying() })
  for (const decided of ["complete", "complete", "retry_fix"])
    await gate(village, STATE, "completion", "--decided", decided)
  await gate(village, STATE, "completion", "--decided", "complete", "--mode", "off")
  await gate(village, FINDINGS, "explorer", "--decided", "explore_more")
  expect((await village.cli("gate", "report", "--json")).json.gates).toMatchObject([
    { gate: "completion", total: 4, unavailable: 1, agreed: 2, agreement: 2 / 3 },
    { gate: "explorer", total: 1, agreed: 0, pairs: [{ caller: "explore_more", gate: "proceed_to_fix", count: 1 }] },
  ])
  expect((await village.cli("gate", "report")).stdout).toMatch(/completion +4 +1 +0 +2 +67%/)
})
