import { answersOf, judgeFile } from "@village/core/judges/judge.fixture"
import { expect, test } from "vitest"
import { explain } from "./explain.ts"

const reasons = (when) =>
  explain(judgeFile([when]), answersOf())[0].because.map(
    (reason) => `${reason.comparison}: ${reason.holds}, ${reason.value}`,
  )

test("a rule that fails is explained by the comparisons that failed it, and no others", () => {
  expect(reasons("topic == billing and topic.margin >= 0.7")).toEqual(["topic.margin >= 0.7: false, 0.65"])
  expect(reasons("urgent > 0.5 or effort in [2, 3]")).toEqual([
    "urgent > 0.5: false, 0.1",
    "effort in [2, 3]: false, 1",
  ])
  expect(reasons("not (urgent > 0.5 or topic == billing)")).toEqual(["topic == billing: true, billing"])
})
