// Calls Anthropic's and OpenAI's own APIs, which both answer with one JSON object or with a stream of events. Their SDKs
// give only the types, since a call through one of their clients costs twice as much as all the rest of a round.
import type { ChatEndpoint, ChatError, ChatReply, Listeners } from "@village/core/chat/chat-model"
import type { Http, HttpHead } from "@village/core/http/http"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as Predicate from "effect/Predicate"
import * as Result from "effect/Result"
import { createParser, type EventSourceMessage } from "eventsource-parser"
import { authHeaders } from "./auth.ts"
import { disconnected, type Fault, faultError } from "./failure.ts"
import { sharingLongTexts } from "./long-texts.ts"
import { HostRefusal, type Send } from "./negotiate.ts"

type Outcome = Result.Result<ChatReply, ChatError>

/** Each `yield` gives it a stream's next event, or nothing at the stream's end. It returns as soon as it knows the reply. */
export type Assembly<Event> = Generator<undefined, Outcome, Event | undefined>

export interface VendorApi<Event> {
  readonly url: URL
  readonly headers?: Readonly<Record<string, string>>
  readonly encode: (...call: Parameters<Send>) => Uint8Array
  readonly replyOf: (body: unknown, endpoint: ChatEndpoint) => Outcome
  readonly assemble: (endpoint: ChatEndpoint, listeners: Listeners) => Assembly<Event>
}

const parseJson = (text: string): unknown => Option.getOrUndefined(Option.liftThrowable(JSON.parse)(text))

/** Hands the events in a body to `assembly`. */
class EventReader<Event> {
  /** Set once the reply is known. Nothing that comes after that can change it. */
  outcome: Outcome | undefined
  readonly #endpoint: ChatEndpoint
  readonly #assembly: Assembly<Event>
  readonly #decoder = new TextDecoder()
  readonly #parser = createParser({ onEvent: (message) => void (this.outcome ??= this.#take(message)) })
  #hasEnded = false

  constructor(endpoint: ChatEndpoint, assembly: Assembly<Event>) {
    this.#endpoint = endpoint
    this.#assembly = assembly
    assembly.next()
  }

  readonly read = (bytes: Uint8Array): "enough" | undefined => {
    this.#parser.feed(this.#decoder.decode(bytes, { stream: true }))
    return this.outcome && "enough"
  }

  end(): Outcome {
    this.#hasEnded = true
    // The last event may lack its blank line.
    this.#parser.feed("\n\n")
    return this.outcome ?? this.#assembly.next().value ?? this.#fail({ kind: "ended_early" })
  }

  #take({ event: name, data }: EventSourceMessage): Outcome | undefined {
    if (name === "ping" || data.trim() === "" || data.startsWith("[DONE]")) return undefined
    const event = parseJson(data)
    const error = Predicate.hasProperty(event, "error") && event.error
    if (error || name === "error") return this.#fail({ kind: "error", error: error || (event ?? data) })
    if (!event) return this.#fail({ kind: this.#hasEnded ? "ended_early" : "nonsense" })
    try {
      return this.#assembly.next(event as Event).value
    } catch {
      // It is not in the shape that its type says.
      return this.#fail({ kind: "nonsense" })
    }
  }

  #fail(fault: Fault): Outcome {
    return Result.fail(faultError(this.#endpoint, fault))
  }
}

export function vendorSender<Event>(endpoint: ChatEndpoint, http: Http, api: VendorApi<Event>): Send {
  const json = "application/json"
  const headers = {
    accept: json,
    "content-type": json,
    "user-agent": "village",
    ...api.headers,
    ...authHeaders(endpoint),
  }

  return sharingLongTexts(http, (post, request, capabilities) => {
    const body = api.encode(request, capabilities)
    const reader = request.onText && new EventReader(endpoint, api.assemble(endpoint, request))
    const stream = reader && (({ status }: HttpHead) => (status < 300 ? reader.read : undefined))
    return Effect.matchEffect(post({ url: api.url, headers, body, stream }, endpoint.requestTimeoutSecs * 1000), {
      onFailure: (error) => Effect.fromResult(reader?.outcome ?? Result.fail(disconnected(endpoint, error))),
      onSuccess: (response): ReturnType<Send> =>
        response.status >= 300
          ? Effect.fail(new HostRefusal({ response }))
          : Effect.fromResult(reader ? reader.end() : api.replyOf(parseJson(response.text), endpoint)),
    })
  })
}
