import { expect, test } from "vitest"
import { foldsOf } from "./folds.ts"

const labelled = (message, topic) => ({ message, answers: new Map([["topic", topic]]) })
const examples = Array.from({ length: 50 }, (_, i) => labelled(`message ${i}`, `topic${i % 5}`))

test("every case is scored once, by a model that saw neither it nor a copy of it", () => {
  const cases = [...examples, labelled(" MESSAGE  7", "topic0")]
  const folds = foldsOf(cases, cases)
  expect(folds.flatMap((fold) => fold.cases)).toHaveLength(cases.length)
  const number = ({ message }) => /\d+/.exec(message)[0]
  for (const fold of folds)
    expect(new Set(fold.cases.map(number)).isDisjointFrom(new Set(fold.examples.map(number)))).toBe(true)
})

test("each fold learns every label, even from cases that repeat in step with the folds", () => {
  for (const fold of foldsOf(examples, examples)) {
    expect(
      [...Map.groupBy(fold.examples, ({ answers }) => answers.get("topic")).values()].map(({ length }) => length),
    ).toEqual([8, 8, 8, 8, 8])
  }
})

test("a case from elsewhere gets all the examples, unless it is one of them", () => {
  const [unseen, seen] = foldsOf([labelled("new", "topic0"), examples[0]], examples)
  expect(unseen.examples).toBe(examples)
  expect(seen.examples).not.toContain(examples[0])
})
