import { expect, test } from "vitest"
import { choiceOf, openDecisionModel, questionsOf, scale, yesOrNo } from "../../../../tests/support/decisions.ts"
import { startModelServer } from "../../../../tests/support/model-server.ts"
import { respond } from "../../../../tests/support/replies.ts"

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

const unknownTo = (known) => (body) => {
  const name = Object.keys(body).find(
    (key) => !["model", "messages", "logprobs", "top_logprobs", ...known].includes(key),
  )
  return name && `Unrecognized request argument supplied: ${name}`
}
const fewLogprobs = (body) =>
  body.top_logprobs > 5 && "Invalid value for 'top_logprobs': must be less than or equal to 5."
const reasoningModel = (body) =>
  unknownTo(["max_tokens", "max_completion_tokens", "reasoning_effort"])(body) ||
  ("max_tokens" in body && "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.") ||
  (body.reasoning_effort !== "none" && "Unsupported parameter: 'logprobs' is not supported with this model.") ||
  fewLogprobs(body) ||
  (body.max_completion_tokens < 4 &&
    "Could not finish the message because max_tokens or model output limit was reached.")

/** A host that refuses whatever `objection` has words for. */
async function strictHost(path, objection) {
  const refused = []
  const server = await startModelServer({
    small(call) {
      const message = objection(call.body)
      if (!message) return prefers(/Faults/)(call)
      refused.push(message)
      return respond(400, { error: { message } })
    },
  })
  const model = await openDecisionModel({ provider: "chat", baseUrl: server.url + path, model: "small" })
  return { ...server, refused, decide: () => model("Hello", { questions: questionsOf({ kind }), retry: false }) }
}

const AZURE = "/openai/deployments/small?api-version=2024-10-21"

test("Azure's version stays in the query, and Azure is sent only OpenAI's own fields", async () => {
  const { decide, chats, refused } = await strictHost(AZURE, unknownTo(["max_completion_tokens"]))
  expect((await decide()).answers).toMatchObject([{ value: "bugs" }])
  expect([chats[0].url, refused]).toEqual(["/openai/deployments/small/chat/completions?api-version=2024-10-21", []])
})

test.each([
  ["an older Azure", AZURE, (body) => unknownTo(["max_tokens"])(body) || fewLogprobs(body)],
  ["a reasoning model at Azure", AZURE, reasoningModel],
  ["a reasoning model behind a gateway", "/v1", reasoningModel],
  ["a strict host", "/v1", unknownTo(["max_tokens"])],
  ["a host that does not name the field", "/v1", (body) => unknownTo(["max_tokens"])(body) && "Bad request"],
])("%s answers, and what it refused is not sent again", async (_, path, objection) => {
  const { decide, refused } = await strictHost(path, objection)
  expect((await decide()).answers).toMatchObject([{ value: "bugs", p: 1 }])
  refused.length = 0
  expect([(await decide()).decided, refused]).toEqual([true, []])
})

test("a host with no log-probabilities at all is quoted on that, and not on what was tried next", async () => {
  const objection = (body) => unknownTo(["max_completion_tokens"])(body) || "'logprobs' is not supported"
  const { decide } = await strictHost(AZURE, objection)
  expect(await decide()).toMatchObject({ reason: "jev_error", detail: expect.stringContaining("is not supported") })
})

test("a refusal of one message does not turn thinking back on for the next", async () => {
  let full = true
  const { decide, chats } = await strictHost("/v1", () => full && "This model's maximum context length is 8 tokens")
  expect((await decide()).reason).toBe("too_large")
  full = false
  await decide()
  expect(chats.at(-1).body).toMatchObject({ chat_template_kwargs: { enable_thinking: false } })
})

test("a gateway's failure under status 200 is quoted", async () => {
  const { detail } = await ask(() => respond(200, { error: { message: "Upstream is down" } }), { kind })
  expect(detail).toContain('"Upstream is down"')
})
