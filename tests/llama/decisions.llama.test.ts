// The `chat` decision model on llama.cpp's own log-probabilities. The model is too small to be right, so that is not checked.
import { expect, onTestFinished, test } from "vitest"
import { choiceOf, openDecisionModel, questionsOf, scale, yesOrNo } from "../support/decisions.ts"
import { startLlamaServer } from "../support/llama-server.ts"

test("every type of question is answered, and the order of two options makes no difference", async () => {
  const llama = await startLlamaServer()
  onTestFinished(() => llama.stop())
  const decide = await openDecisionModel({ provider: "chat", baseUrl: llama.baseUrl, model: "small" })
  const [billing, bugs] = ["Payments and refunds", "The software crashes"]
  const questions = questionsOf({
    desk: choiceOf({ billing, bugs }),
    reversed: choiceOf({ bugs, billing }),
    urgent: yesOrNo,
    size: scale,
  })

  const decision = await decide("I was charged twice. Please refund me.", { questions })
  expect(decision).toMatchObject({ decided: true, outputTokens: 2 + 2 + 2 + 3 })
  const [desk, reversed] = decision.answers
  expect(desk.probabilities[0]).toBeCloseTo(reversed.probabilities[1], 1)
})
