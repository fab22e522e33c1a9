// A chat model in Jev's place: it is shown lettered options, and the log-probabilities of its first token are the answer.
import { outcomesOf, toWireAnswer } from "@village/core/decision/answers"
import type { DecisionEndpoint, DecisionModel, DecisionRequest } from "@village/core/decision/decision-model"
import type { Question } from "@village/core/decision/question"
import type { Http } from "@village/core/http/http"
import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import * as Num from "effect/Number"
import * as Option from "effect/Option"
import * as Predicate from "effect/Predicate"
import * as Schema from "effect/Schema"
import * as Semaphore from "effect/Semaphore"
import { decideBy, failureIn, type RawAnswers, type Undecided, undecided } from "../answering/provider.ts"
import { withOneTokenFields } from "./chat-fields.ts"
import { poster } from "./post.ts"

/** As many as `top_logprobs` can hold. */
const LABELS = "ABCDEFGHIJKLMNOPQRST"
const MAX_ROTATIONS = 8
const CALLS_AT_ONCE = 8
/** With less on the labels than this, the model was writing something else, and their ratios are noise. */
const MIN_LABEL_MASS = 0.001

const INSTRUCTIONS =
  "Read the state, then answer the question about it. Reply with the letter of one option, and no more."

const NO_LOGPROBS = undecided(
  "jev_error",
  "the chat endpoint returned no log-probabilities: use a server and a model that support `top_logprobs`, such as llama.cpp",
)
const NO_LABEL = undecided(
  "unanswered",
  "the chat model did not begin with an option's letter: use one that does not think first",
)

const TopLogprobs = Schema.NonEmptyArray(Schema.Struct({ token: Schema.String, logprob: Schema.Finite }))
const decodeTokens = Schema.decodeUnknownOption(
  Schema.Struct({
    choices: Schema.NonEmptyArray(
      Schema.Struct({
        logprobs: Schema.Struct({ content: Schema.NonEmptyArray(Schema.Struct({ top_logprobs: TopLogprobs })) }),
      }),
    ),
  }),
)
const hasUsage = Schema.is(
  Schema.Struct({ usage: Schema.Struct({ prompt_tokens: Schema.Natural, completion_tokens: Schema.Natural }) }),
)

type Distribution = Effect.Effect<ReadonlyArray<number>, Undecided>
/** A probability for each of at most 20 options, shown in the order given. */
type PollModel = (options: ReadonlyArray<string>) => Distribution

export function chatModel(endpoint: DecisionEndpoint, http: Http): DecisionModel {
  const post = poster(endpoint, "/chat/completions", withOneTokenFields(http, endpoint.baseUrl))

  const ask = Effect.fnUntraced(function* (request: DecisionRequest): Effect.fn.Return<RawAnswers, Undecided> {
    const state = JSON.stringify(request.state)
    const slots = Semaphore.makeUnsafe(CALLS_AT_ONCE)
    const usage = { inputTokens: 0, outputTokens: 0 }

    const poll = Effect.fnUntraced(function* (question: Question, options: ReadonlyArray<string>) {
      const messages = prompt(state, question, options)
      const body = yield* post(JSON.stringify({ model: endpoint.model, messages }), request)
      if (hasUsage(body)) {
        usage.inputTokens += body.usage.prompt_tokens
        usage.outputTokens += body.usage.completion_tokens
      }
      // A gateway that has begun its answer reports a failure under status 200.
      if (Predicate.hasProperty(body, "error") && body.error) return yield* Effect.fail(failureIn(body, endpoint))
      return yield* readLabels(body, options.length)
    }, slots.withPermits(1))

    const answers = yield* Effect.forEach(
      request.questions,
      ([name, question]) =>
        pollInGroups(optionsOf(question), (options) => poll(question, options)).pipe(
          Effect.map((distribution) => [name, toWireAnswer(question, distribution)]),
        ),
      { concurrency: CALLS_AT_ONCE },
    ).pipe(Effect.mapError((failure) => ({ ...failure, ...usage })))
    return { answers: Object.fromEntries(answers), ...usage }
  })

  return { decide: (request) => decideBy(ask(request), request, endpoint) }
}

const optionsOf = (question: Question): Array<string> =>
  outcomesOf(question).map(({ key, description }) =>
    question.type === "score" ? description : `${key}: ${description}`,
  )

// The state comes first, so that a server's prompt cache reads it once for all the questions and rotations.
function prompt(state: string, question: Question, options: ReadonlyArray<string>): ReadonlyArray<object> {
  const list = options.map((option, index) => `${LABELS[index]}. ${option.replaceAll(/\s+/g, " ")}`).join("\n")
  return [
    { role: "system", content: INSTRUCTIONS },
    { role: "user", content: `State: ${state}\n\nQuestion: ${question.ask}\n${list}\n\nReply with one letter.` },
  ]
}

function readLabels(body: unknown, count: number): Distribution {
  const decoded = decodeTokens(body)
  if (Option.isNone(decoded)) return Effect.fail(NO_LOGPROBS)
  const tokens = decoded.value.choices[0].logprobs.content[0].top_logprobs
  const masses = Array.from(LABELS.slice(0, count), (label) =>
    Num.sumAll(
      tokens.map(({ token, logprob }) => (token.replaceAll(/[\s().*]/g, "") === label ? Math.exp(logprob) : 0)),
    ),
  )
  const total = Num.sumAll(masses)
  return total >= MIN_LABEL_MASS ? Effect.succeed(masses.map((mass) => mass / total)) : Effect.fail(NO_LABEL)
}

/** Models favour some letters, so each option takes its turn under several, and the answers are averaged. */
function rotated(options: ReadonlyArray<string>, poll: PollModel): Distribution {
  const turns = Math.min(options.length, MAX_ROTATIONS)
  const shifts = Arr.makeBy(turns, (turn) => Math.floor((turn * options.length) / turns))
  return Effect.forEach(shifts, (shift) => Effect.map(poll(Arr.rotate(options, shift)), Arr.rotate(-shift)), {
    concurrency: "unbounded",
  }).pipe(
    Effect.map((polls) => options.map((_, index) => Num.sumAll(polls.map((shares) => shares[index] ?? 0)) / turns)),
  )
}

/** With more options than labels, each group is polled, and then the groups' winners, whose shares weight their groups. */
const pollInGroups = Effect.fnUntraced(function* (options: ReadonlyArray<string>, poll: PollModel) {
  if (options.length <= LABELS.length) return yield* rotated(options, poll)
  const groups = Arr.split(options, Math.ceil(options.length / LABELS.length))
  const groupShares = yield* Effect.forEach(groups, (group) => rotated(group, poll), { concurrency: "unbounded" })
  const favourites = Arr.zipWith(
    groups,
    groupShares,
    (group, shares) => group[shares.indexOf(Math.max(...shares))] ?? "",
  )
  const final = yield* rotated(favourites, poll)
  return Arr.zipWith(groupShares, final, (shares, weight) => shares.map((share) => share * weight)).flat()
})
