import { readAnswers } from "@village/core/decision/answers"
import { GateSettings } from "@village/core/world/gate-settings"
import * as Result from "effect/Result"
import * as Schema from "effect/Schema"
import { describe, expect, test } from "vitest"
import { completionGate } from "./completion.ts"
import { explorerGate } from "./explorer.ts"
import { verdictWithoutModel, holdsWriters, verdictOn } from "./verdict.ts"

const settings = (mode, thresholds = {}) =>
  Schema.decodeSync(GateSettings)({ completion: { mode, thresholds }, explorer: { mode, thresholds } })

/** A gate's verdict on answers that differ from `clear` ones as given. */
const asking =
  (gate, clear) =>
  (changes = {}, given = settings("active")) => {
    const { action, confidence, ...nouls } = { ...clear, ...changes }
    const probabilities = Object.fromEntries(gate.actions.map((key) => [key, Number(key === action)]))
    const wire = Object.fromEntries(
      [...gate.questions].map(([name, { type }]) => [
        name,
        { type, noul: nouls[name], choice: action, probabilities, confidence },
      ]),
    )
    const answers = Result.getOrThrow(readAnswers(gate.questions, wire))
    return verdictOn(gate, given, { decided: true, answers, inputTokens: 0, outputTokens: 0 })
  }

const completion = asking(completionGate, {
  outcome_supported: 0.99,
  unresolved_issue: 0.01,
  scope_exceeded: 0.01,
  action: "complete",
  confidence: 0.99,
})
const explorer = asking(explorerGate, {
  evidence_grounded: 0.99,
  claim_supported: 0.99,
  material_gap: 0.01,
  action: "proceed_to_fix",
  confidence: 0.99,
})

describe("the completion gate", () => {
  test.each([
    ["a missed part of the work", { outcome_supported: 0.05, action: "retry_fix", confidence: 0.99 }],
    ["too little evidence", { outcome_supported: 0.1, action: "reinvestigate", confidence: 1 }],
    [
      "working code beyond the scope",
      { outcome_supported: 0.8, scope_exceeded: 0.98, action: "orchestrator_review", confidence: 0.9 },
    ],
  ])("decides on %s, and never applies that by itself", (_, probe) => {
    expect(completion(probe)).toMatchObject({
      status: "decided",
      action: probe.action,
      auto_apply: false,
      would_auto_apply: false,
    })
  })

  test.each([
    ["outcome_supported", 0.9, 0.89, "outcome_supported"],
    ["unresolved_issue", 0.1, 0.11, "unresolved_issue"],
    ["scope_exceeded", 0.15, 0.16, "scope_exceeded"],
    ["confidence", 0.8, 0.79, "next_action"],
  ])("takes %s at %f, and is uncertain at %f", (name, on, progress, question) => {
    expect(completion({ [name]: on })).toMatchObject({ status: "decided", action: "complete", auto_apply: true })
    expect(completion({ [name]: progress })).toMatchObject({
      status: "uncertain",
      action: "orchestrator_review",
      would_auto_apply: false,
      unmet: [question],
    })
  })

  test("needs the same confidence for any other choice", () => {
    expect(completion({ action: "retry_fix", confidence: 0.8 }).status).toBe("decided")
    expect(completion({ action: "retry_fix", confidence: 0.79 })).toMatchObject({
      status: "uncertain",
      action: "orchestrator_review",
    })
  })

  test("follows the thresholds that are set", () => {
    expect(completion({ outcome_supported: 0.5 }, settings("active", { outcome_min: 0.5 })).action).toBe("complete")
  })

  test("in shadow says what it would apply, and applies nothing", () => {
    expect(completion({}, settings("shadow"))).toMatchObject({
      action: "complete",
      auto_apply: false,
      would_auto_apply: true,
    })
  })

  test.each([
    ["checks_failed", "active", false],
    ["off", "off", true],
  ])("asks no model, for the reason %s", (reason, mode, deterministic_pass) => {
    const verdict = verdictWithoutModel(completionGate, settings(mode), { deterministic_pass })
    expect(verdict).toMatchObject({
      status: "unavailable",
      action: "orchestrator_review",
      would_auto_apply: false,
      reason,
    })
  })
})

describe("the explorer gate", () => {
  test.each([
    ["evidence_grounded", 0.75, 0.74],
    ["claim_supported", 0.75, 0.74],
    ["material_gap", 0.2, 0.21],
    ["confidence", 0.75, 0.74],
  ])("advises a fix with %s at %f, and is uncertain at %f", (name, on, progress) => {
    expect(explorer({ [name]: on })).toMatchObject({
      status: "decided",
      action: "proceed_to_fix",
      auto_apply: false,
      would_block: false,
    })
    expect(explorer({ [name]: progress })).toMatchObject({
      status: "uncertain",
      action: "orchestrator_review",
      would_block: false,
    })
  })

  test("would block only on a decided explore_more", () => {
    expect(explorer({ action: "explore_more", confidence: 0.75 }).would_block).toBe(true)
    expect(explorer({ action: "explore_more", confidence: 0.74 }).would_block).toBe(false)
  })

  test("holds writers back in active mode alone, until its next verdict, and for three rounds at most", () => {
    const more = explorer({ action: "explore_more" })
    const holds = (verdicts) => holdsWriters(verdicts.map((verdict, n) => ({ verdict, digest: `${n}` })))
    expect([0, 1, 2, 3, 4].map((rounds) => holds(Array(rounds).fill(more)))).toEqual([false, true, true, true, false])
    expect(holds([more, explorer()])).toBe(false)
    expect(holds([more, completion()])).toBe(true)
    expect(holds([explorer({ action: "explore_more" }, settings("shadow"))])).toBe(false)
    expect(holdsWriters(Array(4).fill({ verdict: more, digest: "the same" }))).toBe(true)
  })
})
