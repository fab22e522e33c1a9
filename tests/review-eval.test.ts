import { expect, test } from "vitest"
import { respond } from "./support/replies.ts"
import { saying } from "./support/verdicts.ts"
import { makeVillage } from "./support/village.ts"

const item = (id, grounding, answer, more = {}) => ({
  id,
  groupId: id,
  split: "final",
  expected: ["satisfied", grounding, "satisfied"],
  en: ["Which port?", answer, "port = 8443"],
  ja: ["ポートは？", answer, "port = 8443"],
  ...more,
})

const CASES = [item("a", "finding", "caught"), item("b", "finding", "broken"), item("c", "satisfied", "fine")]

const decide = (call) =>
  call.state.answer === "broken"
    ? respond(503)
    : saying(call.state.answer === "caught" ? { grounding: "finding", claim_1: "contradicted" } : {})(call)

test("by default it is offline, says so, holds no text, and can earn nothing", async () => {
  const village = await makeVillage({ decide })
  const { stdout, json } = await village.cli("review", "eval", "--json")
  expect(json).toMatchObject({
    live: false,
    note: expect.stringContaining("plumbing"),
    dataSet: expect.stringContaining("model-labelled"),
  })
  expect(json.promotion.criteria.filter(({ value }) => value !== null)).toEqual([])
  expect([village.decisions, /8443\b.*port|Which port|ポート/.test(stdout)]).toEqual([[], false])
  expect((await village.cli("review", "eval")).stdout).toMatch(
    /plumbing[^]*Language: en[^]*FAILED[^]*Language: ja[^]*not earned/,
  )
})

test("--live measures the configured model, with the warm-up left out and failures kept in", async () => {
  const village = await makeVillage({ decide, files: { "cases.json": CASES } })
  const { json } = await village.cli(
    "review",
    "eval",
    "cases.json",
    "--live",
    "--repetitions",
    "2",
    "--warmup",
    "3",
    "--json",
  )
  expect([village.decisions.length, json.trials.length]).toEqual([27, 24])
  for (const measures of [json.languages.en.whole, json.languages.ja.claims])
    expect(measures).toMatchObject({
      all: { detection: { value: 0.5, interval: [0, 1] }, falseFinding: { count: 0, of: 14 } },
      completed: { detection: { value: 1 } },
      confusion: { grounding: { finding: { finding: 2, failed: 2 } } },
    })
  expect(
    json.trials.find(({ id, method }) => id === "a" && method === "whole").questions[1].answer.probabilities.finding,
  ).toBe(1)
})

test("a seed fixes the order of the trials, and thresholds count as frozen only while they are unchanged", async () => {
  const village = await makeVillage({ decide, files: { "cases.json": CASES } })
  const evaluate = async (...args) =>
    (await village.cli("review", "eval", "cases.json", "--live", "--json", ...args)).json
  const order = ({ trials }) => trials.map(({ inputDigest }) => inputDigest)
  const frozen = ({ promotion }) => promotion.criteria.find(({ name }) => name === "thresholds_frozen").met
  const first = await evaluate()
  const second = await evaluate("--frozen", first.settingsDigest)
  village.write("world.json", { agents: [], answerReview: { claimThresholds: { probability: 0.5 } } })
  const third = await evaluate("--frozen", first.settingsDigest, "--seed", "2")
  expect([first, second, third].map(frozen)).toEqual([false, true, false])
  expect(order(second)).toEqual(order(first))
  expect(order(third)).not.toEqual(order(first))
})

test("--dimension asks and measures one question, and --output keeps the report", async () => {
  const village = await makeVillage({ decide, files: { "cases.json": CASES } })
  const flags = ["--live", "--dimension", "grounding", "--output", "reports/one.json"]
  expect((await village.cli("review", "eval", "cases.json", ...flags)).stdout).not.toContain("request_fit")
  const asked = village.decisions.map(({ questions }) => Object.keys(questions).join())
  expect(new Set(asked)).toEqual(new Set(["grounding", "claim_1"]))
  const { all, confusion } = JSON.parse(village.read("reports/one.json")).languages.en.claims
  expect([all.abstention.of, Object.keys(confusion)]).toEqual([3, ["grounding"]])
})

test("--config sets the thresholds and the decision model for one run", async () => {
  const thresholds = { probability: 0.5 }
  const files = {
    "cases.json": CASES,
    "bare.json": { thresholds },
    "keyed.json": { answerReview: { thresholds } },
    "model.json": { decisionModel: { model: "jev-next" } },
  }
  const village = await makeVillage({ decide, files })
  const evaluate = async (...args) =>
    (await village.cli("review", "eval", "cases.json", "--live", "--json", ...args)).json
  const { settingsDigest } = await evaluate("--config", "keyed.json")
  expect((await evaluate("--config", "bare.json")).settingsDigest).toBe(settingsDigest)
  expect((await evaluate()).settingsDigest).not.toBe(settingsDigest)
  expect((await evaluate("--config", "model.json")).model).toContain("jev-next")
})

test.each([
  [[...CASES, item("d", "finding", "x", { groupId: "a", split: "tune" })], [], '"a" is in both splits'],
  [[item("a", "findings", "x")], [], "did you mean `finding`?"],
  [CASES, ["--split", "tune"], "no case in the split"],
  [CASES, ["--live"], "there is no decision model"],
])("what cannot be measured exits 2 with the reason (%#)", async (cases, flags, message) => {
  const village = await makeVillage({ files: { "cases.json": cases } })
  const { code, stderr } = await village.cli("review", "eval", "cases.json", ...flags)
  expect([code, stderr]).toEqual([2, expect.stringContaining(message)])
})
