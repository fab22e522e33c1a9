// Creating a response.
//
// The first call that follows a response goes on in its conversation, with its tool results, facts and open question. Any
// other call that follows the same one is a branch: a new conversation, which begins with what had been said by then.
import type { RequestResult } from "@village/core/requests/result"
import type { Submission } from "@village/core/requests/submission"
import type { Requester } from "@village/runtime/state/requester"
import { hasLaterRequest } from "@village/store/journal/requests"
import { answeredQuestions } from "@village/store/journal/waits"
import * as Effect from "effect/Effect"
import type { HttpServerResponse } from "effect/http/HttpServerResponse"
import * as Record from "effect/Record"
import type * as Scope from "effect/Scope"
import * as Struct from "effect/Struct"
import type { Daemon } from "../daemon/daemon.ts"
import type { OwnRequests } from "../daemon/own-requests.ts"
import { ApiError, type Failure } from "../http/api-error.ts"
import { openQuestionOf } from "../views/reply.ts"
import { readCall } from "./call.ts"
import { contentOf, whyUnanswered } from "./completion.ts"
import { responseEvents } from "./response-events.ts"
import { readInput } from "./response-input.ts"
import { asChatRequest, Echo, type ResponseRequest } from "./response-request.ts"
import { formatId, type ResponseBody, type ResponseId, responseOf } from "./response.ts"
import { conversationUpTo, type StoredResponse } from "./stored-response.ts"
import { streamAnswer } from "./stream.ts"
import type { Remember } from "./transcript.ts"

type Send = (submission: Submission, requester: Requester) => Effect.Effect<RequestResult, Failure>

/** Undefined if the conversation cannot take the message as it is, or another call has gone on from there first. */
const goOn = Effect.fnUntraced(
  function* (
    { village: { store } }: Daemon,
    { id, stored, customer, result, question }: StoredResponse,
    submission: Submission,
    requester: Requester,
    send: Send,
  ): Effect.fn.Return<RequestResult | undefined, Failure> {
    if (submission.earlier || submission.customer !== customer || question === "answered") return undefined
    const next = { ...submission, conversation: result.conversation }
    const asked = openQuestionOf(result)
    // A question takes only its first answer.
    if (asked)
      return yield* Effect.catchTag(send({ ...next, answers: asked.id }, requester), "Invalid", () => Effect.undefined)
    if (yield* hasLaterRequest(store, stored.conversation, stored.id)) return undefined

    let hasStarted = false
    const onEvent: Requester["onEvent"] = (record) => {
      hasStarted ||= record.event === "request start"
      requester.onEvent?.(record)
    }
    // The journal takes only one message with this key, whichever daemons the others come to.
    const idempotencyKey = `response\n${formatId("resp", id)}`
    const outcome = yield* send({ ...next, standalone: true, idempotencyKey }, { ...requester, onEvent })
    return hasStarted ? outcome : undefined
  },
  Effect.catchIf(
    (error) => error instanceof ApiError && error.code === "idempotency_conflict",
    () => Effect.undefined,
  ),
)

const follow = Effect.fnUntraced(function* (
  daemon: Daemon,
  previous: StoredResponse,
  given: Submission,
  requester: Requester,
  send: Send,
): Effect.fn.Return<RequestResult, Failure> {
  const submission = { ...given, customer: given.customer ?? previous.customer }
  const continued = yield* goOn(daemon, previous, submission, requester, send)
  if (continued) return continued

  const past = yield* conversationUpTo(daemon.village.store, previous)
  const earlier = [...(past.earlier ?? []), ...(submission.earlier ?? [])]
  const facts = { ...past.facts, ...submission.facts }
  return yield* send({ ...submission, earlier, facts: Record.isEmptyRecord(facts) ? undefined : facts }, requester)
})

export const respond = Effect.fnUntraced(function* (
  daemon: Daemon,
  own: OwnRequests,
  request: ResponseRequest,
): Effect.fn.Return<{ id: ResponseId; body: ResponseBody } | HttpServerResponse, Failure, Scope.Scope> {
  const { previous, messages } = yield* readInput(daemon, own, request)
  const chat = asChatRequest(request, messages)
  // The previous response says which conversation it is.
  const metadata = previous && chat.metadata ? Struct.omit(chat.metadata, ["conversation"]) : chat.metadata
  const call = yield* readCall(daemon, own, { ...chat, metadata }, "input")
  const echo: Echo = Struct.pick(request, Struct.keys(Echo.fields))
  // A question waits only if a later call is likely to name it.
  const keepsOwnHistory = request.store === false || (!previous && call.submission.earlier !== undefined)
  const submission = { ...call.submission, echo, endsOnQuestion: call.submission.endsOnQuestion && keepsOwnHistory }

  const start = (requester: Requester, send: Send) =>
    previous ? follow(daemon, previous, submission, requester, send) : send(submission, requester)
  const leave: Send = (sent, requester) =>
    Effect.flatMap(own.submit(sent, requester), (accepted) => own.status(accepted.request))

  const idOf = Effect.fnUntraced(function* (id: string) {
    if (id === previous?.id.request) return { request: id, answers: previous.id.answers + 1 }
    const mayBeAnswer = submission.conversation !== undefined
    return { request: id, answers: mayBeAnswer ? (yield* answeredQuestions(daemon.village.store, id)).length : 0 }
  })

  // A reference to the message gives only the answer, without what was streamed on the way to it.
  const remember: Remember = (result, content) =>
    previous
      ? Effect.void
      : Effect.forEach(new Set([content, contentOf(result)]), (text) => call.remember(result, text), { discard: true })

  if (request.stream) {
    const inBackground = Effect.fnUntraced(function* (requester: Requester, begin: (request: string) => void) {
      const { request: id } = yield* start(requester, leave)
      begin(id)
      yield* daemon.intake.outcome(daemon.village.find(id))
      return yield* own.status(id)
    })
    return yield* streamAnswer({
      run: (requester, begin) =>
        Effect.map(request.background ? inBackground(requester, begin) : start(requester, own.run), call.reply),
      framingOf: (id) => Effect.map(idOf(id), (known) => responseEvents(known, echo)),
      remember,
    })
  }

  const result = request.background ? yield* start({}, leave) : call.reply(yield* start({}, own.run))
  if (!request.background) yield* whyUnanswered(result) ?? remember(result, contentOf(result))
  const id = yield* idOf(result.request)
  return { id, body: responseOf(id, echo, result) }
})
