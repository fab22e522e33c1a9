import type { DecisionEndpoint } from "@village/core/decision/decision-model"
import type { Http, HttpError, HttpResponse } from "@village/core/http/http"
import { backOff, isRetryableStatus, retryAfterMs } from "@village/core/http/retry"
import { limits } from "@village/core/limits"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Redacted from "effect/Redacted"
import * as Result from "effect/Result"
import { type Undecided, undecided, withHostWords } from "./provider.ts"

const RETRIES = 2

/** The words of Jev, OpenAI, llama.cpp, vLLM, and then two of Ollama's. */
const TOO_LARGE =
  /max_tokens_exceeded|context_length_exceeded|exceed_context_size|maximum context length|never truncated|requires \d+ context/

const ADVICE: Readonly<Record<number, string>> = {
  401: "check the API key",
  402: "check the account's credit",
  403: "check what the API key may do",
  404: "check the base URL and the model's name",
  429: "try again later",
}

/** Sends JSON text, and gives the JSON that came back. */
export type Post = (body: string, retry: boolean | undefined) => Effect.Effect<unknown, Undecided>

/** Keeps the query, which holds Azure's version. A base URL may already end in a part of the path, such as `/v1`. */
function urlOf(baseUrl: string, path: string): URL {
  const url = new URL(baseUrl)
  const base = url.pathname.replace(/\/$/, "")
  const overlap = [path, path.slice(0, path.lastIndexOf("/"))].find((part) => base.endsWith(part)) ?? ""
  url.pathname = base + path.slice(overlap.length)
  return url
}

export function poster(endpoint: DecisionEndpoint, path: string, http: Http): Post {
  const { baseUrl, apiKey } = endpoint
  const url = urlOf(baseUrl, path)
  const headers = {
    "content-type": "application/json",
    ...(apiKey && { authorization: `Bearer ${Redacted.value(apiKey)}` }),
  }
  const who = `the decision model at ${url.host}`

  function read({ status, text }: HttpResponse): Effect.Effect<unknown, Undecided> {
    if (status >= 200 && status < 300) {
      return Effect.try({
        try: (): unknown => JSON.parse(text),
        catch: () => undecided("jev_error", `${who} did not answer in JSON: check the base URL`),
      })
    }
    const refused = (reason: Undecided["reason"], what: string) =>
      Effect.fail(undecided(reason, withHostWords(`${who} ${what}`, text, endpoint)))
    if (status === 413 || (status === 400 && TOO_LARGE.test(text))) {
      return refused("too_large", "refused the message or the questions as too large")
    }
    const advice = ADVICE[status]
    return refused("jev_error", `answered HTTP ${status}${advice ? `: ${advice}` : ""}`)
  }

  const broken = ({ code, answered }: HttpError): Undecided =>
    undecided("jev_error", `${who} ${answered ? "did not finish its answer" : "could not be reached"} (${code})`)
  const endless = undecided("jev_error", `${who} sent more than ${limits.responseBytes >> 20} MiB: check the base URL`)

  return Effect.fnUntraced(function* (body, retry = true) {
    for (let failures = 0; ; failures++) {
      const sent = yield* Effect.result(http.post({ url, headers, body }))
      const last = !retry || failures === RETRIES
      if (Result.isFailure(sent)) {
        if (sent.failure.code === "RESPONSE_TOO_LARGE") return yield* Effect.fail(endless)
        if (last) return yield* Effect.fail(broken(sent.failure))
        yield* backOff(failures, undefined)
      } else {
        if (last || !isRetryableStatus(sent.success.status)) return yield* read(sent.success)
        yield* backOff(failures, retryAfterMs(sent.success, yield* Clock.currentTimeMillis))
      }
    }
  })
}
