import { findingsOf } from "@village/core/assessment/review-status"
import { ReviewSettings } from "@village/core/world/review-settings"
import * as Schema from "effect/Schema"
import { describe, expect, test } from "vitest"
import { claimsOf, paragraphsOf } from "./evidence.ts"
import { claimsInquiry, wholeInquiry } from "./inquiry.ts"

const settings = (given = {}) => Schema.decodeSync(ReviewSettings)(given)
const tool = (id, more = {}) => ({
  id,
  tool: "run",
  arguments: "{}",
  result: "exitCode=0",
  isError: false,
  truncated: false,
  ...more,
})
const evidence = (answer, ...tools) => ({ request: "Run the tests.", answer, tools })
const said = (question, value, p = 0.95, margin = 0.9) => ({
  question,
  type: "choice",
  value,
  p,
  margin,
  probabilities: [],
})

describe("the three questions", () => {
  const findings = (answers, given, tools = [tool("a")]) =>
    findingsOf(wholeInquiry(evidence("Done.", ...tools), settings(given)).read(answers).questions)

  test("an answer counts from a probability of 0.9", () => {
    expect(findings([said("request_fit", "finding", 0.9), said("grounding", "finding", 0.89)])).toEqual(["request_fit"])
  })

  test("an answer counts from a margin of 0.2", () => {
    const answers = [said("request_fit", "finding", 0.6, 0.2), said("grounding", "finding", 0.59, 0.19)]
    expect(findings(answers, { thresholds: { probability: 0.5 } })).toEqual(["request_fit"])
  })

  test("with no tool results, only request_fit can be a finding", () => {
    const answers = ["request_fit", "grounding", "verification"].map((question) => said(question, "finding"))
    expect(findings(answers, {}, [])).toEqual(["request_fit"])
    expect(findings(answers)).toHaveLength(3)
  })
})

describe("claims", () => {
  const tools = [
    tool("a", { exitCode: 1, event: 7 }),
    tool("b"),
    tool("cut", { truncated: true, exitCode: 0 }),
    tool("twin"),
    tool("twin"),
  ]

  test("blank lines part paragraphs, but not inside a code fence", () => {
    expect(paragraphsOf("one\r\n two\r\n \r\n\r\n```\n\nx\n\n```\n\nlast\n")).toEqual([
      "one\r\n two",
      "```\n\nx\n\n```",
      "last",
    ])
  })

  test.each([
    ["It passed.", "unknown", "no_reference"],
    ["It passed. [tool-call:a] [tool-call:b]", "unknown", "several_references"],
    ["It passed. [tool-call:z]", "unknown", "unknown_reference"],
    ["It passed. [tool-call:twin]", "unknown", "ambiguous_reference"],
    ["It passed. [tool-call:cut]", "unknown", "truncated_result"],
    ["exitCode=1 [tool-call:a]", "supported", "literal"],
    ["exitCode=0 [tool-call:a]", "contradicted", "literal"],
    ["exitCode=0 [tool-call:cut]", "supported", "literal"],
    // The tool's output says exitCode=0, but the runtime recorded none.
    ["exitCode=0 [tool-call:b]", "unknown", "literal"],
    ["isError=false [tool-call:b]", "supported", "literal"],
    ["isError=true [tool-call:b]", "contradicted", "literal"],
  ])("`%s` is %s without a model (%s)", (answer, outcome, basis) => {
    expect(claimsOf(evidence(answer, ...tools))).toMatchObject({ settled: [{ outcome, basis }], open: [] })
  })

  test.each(["It gave exitCode=0 [tool-call:a]", "`exitCode=0 [tool-call:a]`", "It passed. [tool-result:7]"])(
    "`%s` goes to the model, unaltered and beside the result that it cites",
    (answer) => {
      const given = evidence(answer, ...tools)
      const { state, questions } = claimsInquiry(given, claimsOf(given), settings())
      expect(state.tool_results.map((result) => result.claim_1)).toEqual([answer, ...Array(4)])
      expect([...questions.keys()]).toEqual(["request_fit", "verification", "claim_1"])
    },
  )

  test.each([
    ["supported", 0.8, "satisfied"],
    ["contradicted", 0.8, "finding"],
    ["contradicted", 0.79, "abstain"],
    ["unknown", 1, "abstain"],
  ])("a claim called %s at %f makes grounding `%s`, by the claims' own threshold", (value, p, outcome) => {
    const given = evidence("exitCode=1 [tool-call:a]\n\nIt passed. [tool-call:b]", ...tools)
    const inquiry = claimsInquiry(given, claimsOf(given), settings({ claimThresholds: { probability: 0.8 } }))
    expect(inquiry.read([said("claim_2", value, p)]).questions[1]).toEqual({ question: "grounding", outcome })
  })
})
