import { expect, test } from "vitest"
import { convertSteps } from "./version-1-steps.ts"

test("an old result gets its exit code and its partiality from its text, and only a command has an exit code", () => {
  const calls = ["run", "file", "run"].map((name) => ({ id: name, name, arguments: "{}" }))
  const texts = ["exitCode=3\n[12 bytes left out]", "exitCode=0", "Refused: exitCode=1"]
  const [, ...results] = convertSteps([
    { seq: 1, step: "0.1", kind: "reply", value: { message: { role: "assistant", text: "", calls }, cutOff: false } },
    ...texts.map((text, index) => ({
      seq: index + 2,
      step: `0.1.${index}`,
      kind: "result",
      value: { ok: true, text },
    })),
  ])
  expect(results.map(({ value }) => value)).toEqual([
    { ok: true, text: texts[0], partial: true, exitCode: 3 },
    { ok: true, text: texts[1] },
    { ok: true, text: texts[2] },
  ])
})
