import * as Result from "effect/Result"
import * as fc from "fast-check"
import { expect, test } from "vitest"
import { readAnswers, toWireAnswer } from "./answers.ts"

const choice = (...keys) => ({ type: "choice", ask: "?", options: new Map(keys.map((key) => [key, key])) })
const ab = choice("a", "b")
const score = { type: "score", ask: "?", levels: ["low", "middle", "high"] }
const noul = { type: "noul", ask: "?", trueIf: "yes", falseIf: "no" }

const picks = (key, probabilities, more) => ({ type: "choice", choice: key, probabilities, ...more })
const scores = (expectation, ...levels) => ({ type: "score", score: expectation, probabilities: { ...levels } })
const read = (question, wire) => Result.getOrUndefined(readAnswers(new Map([["q", question]]), { q: wire }))?.[0]

test("a margin and a mean are the decimals that people see", () => {
  expect(read(ab, picks("a", { b: 0.4, a: 0.6 }))).toMatchObject({ p: 0.6, margin: 0.2, probabilities: [0.6, 0.4] })
  expect(read(score, scores(1.89, 0, 0.11, 0.89))).toMatchObject({ value: 3, mean: 2.89, margin: 0.78 })
})

test("a host that does not round is rounded", () => {
  expect(read(ab, picks("a", { a: 0.599_999_9, b: 0.400_000_1 }))).toMatchObject({ p: 0.6, margin: 0.2 })
  expect(read(noul, { type: "noul", noul: 0.699_999_9 }).value).toBe(0.7)
})

test("on a tie a score takes the lower level, and a choice the model's key", () => {
  expect(read(score, scores(1.2, 0.2, 0.4, 0.4))).toMatchObject({ value: 2, margin: 0 })
  expect(read(ab, picks("b", { a: 0.5, b: 0.5 })).value).toBe("b")
})

test("a choice one rounding step below the top stands, with its own probability and no margin", () => {
  const abc = choice("a", "b", "c")
  expect(read(abc, picks("a", { a: 0.44, b: 0.45, c: 0.11 }))).toMatchObject({ value: "a", p: 0.44, margin: 0 })
  expect(read(abc, picks("a", { a: 0.44, b: 0.46, c: 0.1 }))).toBeUndefined()
})

test("a probability that arithmetic left a hair outside 0 to 1 is 0 or 1", () => {
  expect(read(ab, picks("a", { a: 1.000_000_1, b: -1e-9 }))).toMatchObject({ p: 1, margin: 1, probabilities: [1, 0] })
  expect(read(noul, { type: "noul", noul: 1.000_000_1 }).value).toBe(1)
})

test("confidence is the host's, or else the distance from chance", () => {
  expect(read(ab, picks("a", { a: 0.9, b: 0.1 }, { confidence: 0.3 })).confidence).toBe(0.3)
  expect(read(ab, picks("a", { a: 0.9, b: 0.1 })).confidence).toBe(0.8)
})

test.each([0.39, 0.41])("probabilities of 0.6 and %d add up", (b) => {
  expect(read(ab, picks("a", { a: 0.6, b })).value).toBe("a")
})

test.each([
  ["nothing", ab, null],
  ["the wrong type", ab, { type: "noul", noul: 0.5 }],
  ["a key that is not the most probable", ab, picks("b", { a: 0.6, b: 0.4 })],
  ["a key that was not offered", ab, picks("toString", { a: 0.6, b: 0.4 })],
  ["a missing probability", ab, picks("a", { a: 1 })],
  ["an inherited probability", choice("a", "constructor"), picks("a", { a: 1 })],
  ["a probability in quotes", ab, picks("a", { a: "0.6", b: 0.4 })],
  ["a negative probability", ab, picks("a", { a: 1, b: -0.01 })],
  ["all zeros", ab, picks("a", { a: 0, b: 0 })],
  ["a sum far from 1", ab, picks("a", { a: 0.9, b: 0.9 })],
  ["levels counted from 1", score, { type: "score", score: 1, probabilities: { 1: 1, 2: 0, 3: 0 } }],
  ["an expectation past the last level", score, scores(3, 0, 0, 1)],
  ["a noul above 1", noul, { type: "noul", noul: 1.01 }],
  ["a noul that is a boolean", noul, { type: "noul", noul: true }],
])("an answer with %s is not valid", (_, question, wire) => {
  expect(read(question, wire)).toBeUndefined()
})

test("the failure names the question that was left unanswered, even `constructor`", () => {
  const questions = new Map(Object.entries({ risky: noul, constructor: noul }))
  const risky = { type: "noul", noul: 0.1 }
  expect(readAnswers(questions, { risky })).toEqual(Result.fail("constructor"))
  expect(Result.isSuccess(readAnswers(questions, { risky, constructor: risky }))).toBe(true)
})

test("any distribution makes a valid answer", async () => {
  const weights = fc.array(fc.integer({ min: 1, max: 1000 }), { minLength: 2, maxLength: 255, size: "max" })
  await fc.assert(
    fc.property(weights, (weights) => {
      const total = weights.reduce((a, b) => a + b)
      const question = choice(...weights.map((_, index) => `k${index}`))
      const distribution = weights.map((weight) => weight / total)
      expect(read(question, toWireAnswer(question, distribution)).value).toBe(
        `k${weights.indexOf(Math.max(...weights))}`,
      )
    }),
    { seed: 1 },
  )
})
