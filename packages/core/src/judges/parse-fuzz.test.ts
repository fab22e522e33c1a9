// Seeded and short by default. `FUZZ_SECONDS=600` runs each target that long, on a new seed.
import * as Result from "effect/Result"
import * as fc from "fast-check"
import { expect, test } from "vitest"
import { formatProblem } from "../problems/problem.ts"
import { conditions } from "./condition/condition.fixture.ts"
import { evaluate } from "./evaluate.ts"
import { answersOf, judgeText } from "./judge.fixture.ts"
import { parseJudgeFile } from "./parse.ts"

const seconds = Number(process.env.FUZZ_SECONDS ?? 0)

const PIECES =
  String.raw`( ) [ ] [[ ]] { } , . = == != >= < && ! ' " ''' """ \ \u # - 0 1 0.5 1e9 9999999999999999999 1979-05-27
  and or not in topic urgent effort .p .mean bug when to rules questions otherwise __proto__ ＝ （ ０ 🙂 ㍿`.split(
    /\s+/,
  )
const piece = fc.oneof(
  fc.constantFrom(...PIECES),
  fc.constantFrom(" ", "\n", "\r", "\r\n", "\t", "\u3000", "\uFEFF", "\0", "\u007F", "\u2028", "\uD800"),
  fc.string({ unit: "binary", maxLength: 2 }),
)
const edits = fc.array(fc.tuple(fc.nat(), fc.nat(6), piece, fc.constantFrom(0, 1, 1, 1, 1, 2, 100, 3000)), {
  maxLength: 4,
})

const mutate = (text, changes) =>
  changes.reduce((before, [position, cut, inserted, times]) => {
    const at = position % (before.length + 1)
    return before.slice(0, at) + inserted.repeat(times) + before.slice(at + cut)
  }, text)

function isReadOrRefusedWithPlaces(text) {
  const result = parseJudgeFile("judge.toml", text)
  if (Result.isSuccess(result)) return
  expect(result.failure.length).toBeGreaterThan(0)
  for (const problem of result.failure.slice(0, 5)) {
    expect(formatProblem(problem)).toMatch(/^judge\.toml:[1-9]\d*:[1-9]\d*: \S/)
    expect(problem.place.column).toBeLessThanOrEqual(problem.place.source.length + 1)
  }
}

function fuzz(name, texts, check) {
  const length = seconds
    ? { numRuns: Infinity, plugins: [fc.interruptAfterTimeLimit(seconds * 1000)] }
    : { seed: 1, numRuns: 1000 }
  test(name, { timeout: (seconds + 120) * 1000 }, () => fc.assert(fc.property(texts, check), length))
}

fuzz(
  "any condition is refused with a place, or can be evaluated",
  fc.tuple(conditions, edits).map(([{ when }, changes]) => judgeText([mutate(when, changes).toWellFormed()])),
  (text) => {
    isReadOrRefusedWithPlaces(text)
    Result.map(parseJudgeFile("judge.toml", text), (file) => evaluate(file, answersOf()))
  },
)

fuzz(
  "any file is read, or refused with a place",
  edits.map((changes) => mutate(judgeText(["topic == bug", ["urgent > 0.5"]]), changes)),
  // A list item of 100 kB costs the problems their places, but nothing more.
  (text) => {
    if (text.length < 100_000) isReadOrRefusedWithPlaces(text)
    else parseJudgeFile("judge.toml", text)
  },
)
