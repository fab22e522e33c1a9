import { expect, test } from "vitest"
import { choiceOf, openDecisionModel, questionsOf, scale, yesOrNo } from "../../../tests/support/decisions.ts"
import { startModelServer } from "../../../tests/support/model-server.ts"
import { respond } from "../../../tests/support/replies.ts"

const kind = choiceOf({ billing: "Payments", bugs: "Faults", other: "Neither" })

const firstToken = (probabilities) => {
  const top_logprobs = Object.entries(probabilities).map(([token, p]) => ({ token, logprob: Math.log(p) }))
  return respond(200, {
    choices: [{ logprobs: { content: [{ top_logprobs }] } }],
    usage: { prompt_tokens: 30, completion_tokens: 1 },
  })
}

/** A model that finds the option which matches, under whatever letter it stands. */
const prefers = (pattern) => (call) => {
  const label = call.message.split("\n").find((row) => /^[A-T]\. /.test(row) && pattern.test(row))?.[0]
  return firstToken(label ? { [` ${label}`]: 0.5, The: 0.5 } : { A: 1 })
}

async function ask(script, questions) {
  const server = await startModelServer({ small: script })
  const model = await openDecisionModel({ provider: "chat", baseUrl: `${server.url}/v1`, model: "small" })
  return { ...(await model("Hello", { questions: questionsOf(questions) })), chats: server.chats }
}

test("each type of question is answered from the labels' probabilities alone", async () => {
  const decision = await ask(prefers(/Faults|cannot wait|Large/), { kind, urgent: yesOrNo, size: scale })
  expect(decision.answers).toMatchObject([{ value: "bugs", p: 1 }, { value: 1 }, { value: 3, mean: 3 }])
  expect(decision).toMatchObject({ inputTokens: 8 * 30, outputTokens: 8 })
  expect(decision.chats[0].body).toMatchObject({ max_tokens: 1, logprobs: true, top_logprobs: 20 })
})

test("a model that always favours the first letter favours no option", async () => {
  const { answers } = await ask(() => firstToken({ A: 0.9, B: 0.1 }), { kind, urgent: yesOrNo })
  expect(answers).toMatchObject([{ margin: 0, p: 0.33 }, { value: 0.5 }])
})

test("a choice may have more options than there are labels", async () => {
  const many = choiceOf(Object.fromEntries(Array.from({ length: 45 }, (_, index) => [`k${index}`, `Number ${index}`])))
  expect((await ask(prefers(/Number 37$/), { many })).answers).toMatchObject([{ value: "k37", p: 1 }])
})

test("an endpoint without log-probabilities is an error, however sure its text", async () => {
  expect(await ask(() => "A", { kind })).toMatchObject({
    reason: "jev_error",
    detail: expect.stringContaining("log-probabilities"),
  })
})

test("a model that begins with anything but a label has not answered", async () => {
  expect(await ask(() => firstToken({ "<think>": 0.999_99, A: 0.000_01 }), { kind })).toMatchObject({
    reason: "unanswered",
  })
})
