// For testing a provider by itself: a loopback server that answers as it is told, and a ChatModel that calls it.
import { createServer, type IncomingMessage } from "node:http"
import { json } from "node:stream/consumers"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Redacted from "effect/Redacted"
import * as Scope from "effect/Scope"
import { onTestFinished } from "vitest"
import type { ChatEndpoint, ChatRequest } from "../../packages/core/src/chat/chat-model.ts"
import type { Http } from "../../packages/core/src/http/http.ts"
import { undiciHttp } from "../../packages/models/src/http/undici-http.ts"
import { loadChatModel } from "../../packages/models/src/load.ts"
import type { Json } from "./json.ts"
import { listen } from "./loopback.ts"
import type { Raw } from "./replies.ts"

export const KEY = "sk-marker-7c1f"

export const lookup = {
  name: "lookup",
  description: "Looks up a city",
  parameters: { type: "object", properties: { city: { type: "string" } }, required: ["city"] },
}

/** Keeps a resource open until the test ends. */
export function forTest<A, E>(open: Effect.Effect<A, E, Scope.Scope>): Promise<A> {
  const scope = Scope.makeUnsafe()
  onTestFinished(() => Effect.runPromise(Scope.close(scope, Exit.void)))
  return Effect.runPromise(Scope.provide(open, scope))
}

/** With an `origin`, every request goes there, whichever host the endpoint names. */
export async function openModel(settings: Partial<ChatEndpoint>, origin?: string) {
  const endpoint = {
    id: "main",
    provider: "open_ai_compat",
    model: "some-model",
    requestTimeoutSecs: 600,
    apiKey: Redacted.make(KEY, { label: "MAIN_KEY" }),
    ...settings,
  } as ChatEndpoint
  const warnings: Array<string> = []
  const onWarning = (message: string) => warnings.push(message)
  const { post } = await forTest(undiciHttp)
  const http: Http = {
    post: ({ url, ...request }, timeoutMs) =>
      post({ ...request, url: new URL(url.pathname + url.search, origin ?? url) }, timeoutMs),
  }
  const model = await forTest(loadChatModel(endpoint, { http, onWarning }))
  const attempt = (request?: Partial<ChatRequest>) =>
    model.complete({
      messages: [{ role: "user", text: "Hello" }],
      tools: [],
      toolChoice: "auto",
      maxOutputTokens: undefined,
      ...request,
    })

  const pieces: Array<string> = []
  return {
    attempt,
    /** The text that `stream` was given. */
    pieces,
    warnings,
    complete: (request?: Partial<ChatRequest>) => Effect.runPromise(attempt(request)),
    stream: (request?: Partial<ChatRequest>) =>
      Effect.runPromise(attempt({ onText: (text) => pieces.push(text), ...request })),
    failure: (request?: Partial<ChatRequest>) => Effect.runPromise(Effect.flip(attempt(request))),
  }
}

/** `answer` gets each request's body and URL. The host is at `path`, /v1 unless told otherwise. */
export async function hostedModel(
  answer: (body: Json, url: string) => Raw,
  settings: Partial<ChatEndpoint> = {},
  path = "/v1",
) {
  const bodies: Array<Json> = []
  const requests: Array<Pick<IncomingMessage, "url" | "headers">> = []
  const server = createServer(async (request, response) => {
    const body = await json(request)
    bodies.push(body)
    requests.push({ url: request.url, headers: request.headers })
    answer(body, request.url!)(response)
  })
  const baseUrl = `http://127.0.0.1:${await listen(server)}${path}`
  return { ...(await openModel({ baseUrl, ...settings }, baseUrl)), bodies, requests, server }
}

/** Server-sent events. An object that has a `type` names its event, as Anthropic's and the Responses API's do. */
export const eventsText = (events: ReadonlyArray<object | string>): string =>
  events
    .map((event) => {
      if (typeof event === "string") return `data: ${event}\n\n`
      return `${"type" in event ? `event: ${String(event.type)}\n` : ""}data: ${JSON.stringify(event)}\n\n`
    })
    .join("")

export const sendEvents =
  (...events: ReadonlyArray<object | string>): Raw =>
  (response) =>
    response.writeHead(200, { "content-type": "text/event-stream" }).end(eventsText(events))

/** A whole chat completion, and one chunk of a streamed one. */
export const completion = (message: object, finish_reason = "stop", usage?: object) => ({
  choices: [{ index: 0, message: { role: "assistant", ...message }, finish_reason }],
  usage,
})
export const chunk = (delta: object, finish_reason: string | null = null) => ({
  choices: [{ index: 0, delta, finish_reason }],
})
