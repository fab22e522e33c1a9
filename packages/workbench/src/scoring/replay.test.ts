import { answersOf, judgeFile, QUESTIONS } from "@village/core/judges/judge.fixture"
import { expect, test } from "vitest"
import { Replay } from "./replay.ts"

function replayed(rules, questions) {
  const replay = new Replay(judgeFile(rules, questions))
  const asked = judgeFile([]).questions
  for (const urgent of [0.1, 0.6, 0.9]) {
    replay.add({ request: `r${urgent}`, questions: asked, answers: answersOf({ urgent }), to: ["ann"] })
  }
  return replay.report()
}

test("past calls are grouped by their old and new routes, changes first", () => {
  expect(replayed([["urgent > 0.8", "bob"], "topic == billing"])).toMatchObject({
    total: 3,
    changed: 1,
    moves: [
      { old: ["ann"], new: ["bob"], requests: ["r0.9"] },
      { old: ["ann"], new: ["ann"], requests: ["r0.1", "r0.6"] },
    ],
  })
})

test("answers follow their questions when those are put in another order", () => {
  const reversed = QUESTIONS.split("\n\n").toReversed().join("\n\n")
  expect(replayed(["topic == billing and effort == 1"], reversed)).toMatchObject({ total: 3, changed: 0 })
})

test.each([
  ["What is it about?", "What is the subject?"],
  ['"A fault"', '"A crash"'],
  ['other = "Neither"', 'other = "Neither", sales = "Buying"'],
])("answers are not reused once %s has become %s, which matters only if a rule reads them", (before, after) => {
  const reworded = QUESTIONS.replace(before, after)
  expect(replayed(["topic == bug"], reworded)).toMatchObject({ total: 0, changed: 0, skipped: 3, reworded: ["topic"] })
  expect(replayed(["urgent > 0.5"], reworded)).toMatchObject({ total: 3, changed: 1, skipped: 0 })
})
