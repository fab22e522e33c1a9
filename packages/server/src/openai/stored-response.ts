// Earlier responses. Nothing is kept for them but their requests, so they last as long as those do.
import { type Attachment, excessOf, type Upload } from "@village/core/chat/attachment"
import { entryOfRequest } from "@village/core/delivery/thread"
import { ownName } from "@village/core/requests/caller-names"
import type { AnsweredQuestion } from "@village/core/requests/inbox"
import type { RequestResult } from "@village/core/requests/result"
import type { Addressed, Submission } from "@village/core/requests/submission"
import { customerOf } from "@village/store/journal/customers"
import type { JournalError } from "@village/store/journal/database"
import type { Store } from "@village/store/journal/journal"
import { requestsIn, type StoredRequest } from "@village/store/journal/requests"
import { readFile } from "@village/store/journal/texts"
import { answeredQuestions } from "@village/store/journal/waits"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import type { Daemon } from "../daemon/daemon.ts"
import type { OwnRequests } from "../daemon/own-requests.ts"
import type { Failure } from "../http/api-error.ts"
import { asReply, openQuestionOf } from "../views/reply.ts"
import { Echo } from "./response-request.ts"
import type { ResponseId } from "./response.ts"

export interface StoredResponse {
  readonly id: ResponseId
  readonly stored: StoredRequest
  readonly echo: Echo
  /** Whose conversation it is in, as the caller names them. */
  readonly customer: string | undefined
  /** `answered` if it ends with a question, and `running` while a person has the message. */
  readonly result: RequestResult
  /** What a client that waited for it was told. */
  readonly reply: RequestResult
  /** Whether it ends with a question for the user, and what has become of that. */
  readonly question: "open" | "answered" | undefined
}

const isEcho = Schema.is(Echo)

/** Undefined alike for a response that there never was, that was not to be stored, and that is another caller's. */
export const findResponse = Effect.fnUntraced(
  function* (
    { village: { store, source } }: Daemon,
    own: OwnRequests,
    id: ResponseId | undefined,
  ): Effect.fn.Return<StoredResponse | undefined, Failure> {
    if (!id) return undefined
    const stored = yield* own.find(id.request)
    const { echo: kept, to } = stored.submission
    const echo = isEcho(kept) ? kept : { model: to }
    const latest = yield* own.status(id.request)
    const questions = yield* answeredQuestions(store, id.request)
    if (echo.store === false || id.answers > questions.length) return undefined

    const whose = stored.submission.customer ?? (yield* customerOf(store, stored.conversation))
    const common = { id, stored, echo, customer: whose && ownName(own.caller, whose) }
    const asked = questions[id.answers]
    if (asked) {
      const { request, conversation, usage } = latest
      const nothingAmiss = { routes: [], partial: false, truncated: false }
      const result = {
        request,
        conversation,
        status: "answered",
        answer: asked.question,
        usage,
        ...nothingAmiss,
      } as const
      return { ...common, result, reply: result, question: "answered" }
    }
    const reply = asReply(yield* source.current, latest)
    const question = openQuestionOf(latest) && "open"
    return { ...common, result: question ? reply : latest, reply, question }
  },
  Effect.catchTag("ApiError", (error) => (error.status === 404 ? Effect.undefined : error)),
)

type Exchange = NonNullable<Addressed["earlier"]>[number]

/** Each question ends an exchange, and its answer begins the next. */
function exchangesOf(
  { submission, result }: StoredRequest,
  questions: ReadonlyArray<AnsweredQuestion>,
): Array<Exchange> {
  const routings = result && entryOfRequest(submission, result).routings
  const messages = [submission, ...questions.map(({ answer, files }) => ({ message: answer, files }))]
  return messages.map(({ message, files }, index) => {
    const asked = questions[index]
    return { message, files, reply: asked?.question ?? result?.answer ?? "", from: (asked ?? result)?.from, routings }
  })
}

/** Reads the latest files that one message could hold. The others stay empty, and so are named as not shown. */
const withUploads = Effect.fnUntraced(function* (store: Store, exchanges: ReadonlyArray<Exchange>) {
  const data = new Map<Attachment, string | undefined>()
  for (const file of exchanges.flatMap(({ files = [] }) => files).toReversed()) {
    const sizes = [...data.keys(), file].map(({ bytes }) => bytes)
    if (!excessOf(sizes)) data.set(file, yield* readFile(store, file.digest))
  }
  const uploadOf = (file: Attachment): Upload => ({ name: file.name, data: data.get(file) ?? "" })
  return exchanges.map(({ files, ...exchange }) => ({ ...exchange, attachments: files?.map(uploadOf) }))
})

/** A conversation as it stood after one of its responses, for a new one to begin with. */
export const conversationUpTo = Effect.fnUntraced(function* (
  store: Store,
  { id, stored, reply }: StoredResponse,
): Effect.fn.Return<Required<Pick<Submission, "earlier" | "facts">>, JournalError> {
  const before = (yield* requestsIn(store, stored.conversation)).filter((request) => request.id < stored.id)
  const requests = [...before, { ...stored, result: stored.result ?? reply }]
  const exchanges = [...(requests[0]?.submission.earlier ?? [])]
  const facts = {}
  for (const request of requests) {
    const all = exchangesOf(request, yield* answeredQuestions(store, request.id))
    exchanges.push(...(request.id === stored.id ? all.slice(0, id.answers + 1) : all))
    Object.assign(facts, request.submission.facts)
  }
  return { earlier: yield* withUploads(store, exchanges), facts }
})
