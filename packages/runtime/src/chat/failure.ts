// What went wrong with an attempt, in our own words. A host's error body is searched but never quoted: it can echo a key.
import { type ChatEndpoint, ChatError, type ChatFailure, type Usage } from "@village/core/chat/chat-model"
import type { HttpError, HttpResponse } from "@village/core/http/http"
import { isRetryableStatus, retryAfterMs } from "@village/core/http/retry"
import { limits } from "@village/core/limits"

type Details = Partial<Pick<ChatError, "retryable" | "retryAfterMs" | "billed" | "usage">>

export const failure = (endpoint: ChatEndpoint, reason: ChatFailure, what: string, details?: Details): ChatError =>
  new ChatError({
    reason,
    message: `model \`${endpoint.id}\` ${endpoint.baseUrl ? `at ${new URL(endpoint.baseUrl).origin}` : "in this process"} ${what}`,
    retryable: false,
    billed: false,
    ...details,
  })

/** How a reply that began with a 2xx status turned out to be no reply. */
export type Fault =
  | { readonly kind: "nonsense" | "ended_early" | "filtered" }
  | { readonly kind: "error"; readonly error: unknown }

export function faulty(endpoint: ChatEndpoint, fault: Fault, usage?: Usage): ChatError {
  const details = { retryable: true, billed: true, usage }
  switch (fault.kind) {
    case "nonsense":
      return failure(endpoint, "bad_response", `sent something that is not a chat reply. ${CHECK_ADDRESS}`, details)
    case "ended_early":
      return failure(endpoint, "bad_response", `stopped in the middle of its reply. ${CHECK_SERVER}`, details)
    case "filtered":
      return failure(endpoint, "rejected", "withheld its reply under its content policy. Reword the request.", {
        ...details,
        retryable: false,
      })
    case "error": {
      const body = JSON.stringify(fault.error)
      // Gateways that have already sent a 200 put the real status in the error's `code`.
      const status = Number(/"code\\?": ?\\?"?([45]\d\d)\b/.exec(body)?.[1] ?? 500)
      const [reason, what, advice] = diagnose(endpoint, status, body)
      return failure(endpoint, reason, `${what} (an error in place of its reply). ${advice}`, {
        ...details,
        retryable: worthRetrying(reason, status),
      })
    }
  }
}

/** For a response whose status is not 2xx. */
export function refused(endpoint: ChatEndpoint, response: HttpResponse): ChatError {
  const [reason, what, advice] = diagnose(endpoint, response.status, response.text)
  // Gemini says how long to wait in the body.
  const delaySecs = /"retryDelay": ?"(\d+(\.\d+)?)s"/.exec(response.text)?.[1]
  return failure(endpoint, reason, `${what} (HTTP ${response.status}). ${advice}`, {
    retryable: worthRetrying(reason, response.status),
    retryAfterMs: retryAfterMs(response, Date.now()) ?? (delaySecs ? Number(delaySecs) * 1000 : undefined),
  })
}

export function timedOut(endpoint: ChatEndpoint): ChatError {
  const what = `timed out after ${endpoint.requestTimeoutSecs} s. If it needs longer, raise its \`requestTimeoutSecs\`.`
  return failure(endpoint, "timeout", what, { retryable: true, billed: true })
}

/** For a connection that could not be made, or that broke. */
export function disconnected(endpoint: ChatEndpoint, { code, answered }: HttpError): ChatError {
  if (code === "TIMEOUT") return timedOut(endpoint)
  if (code === "RESPONSE_TOO_LARGE") {
    const what = `sent more than ${limits.responseBytes / 2 ** 20} MiB in one reply. Set its \`maxOutputTokens\`.`
    return failure(endpoint, "bad_response", what, { billed: true })
  }
  if (answered) return faulty(endpoint, { kind: "ended_early" })
  if (/CERT|SSL|TLS|SIGNATURE/.test(code)) {
    const advice = "Check that `baseUrl` should be https, and name a private authority in NODE_EXTRA_CA_CERTS."
    return failure(endpoint, "unreachable", `has no connection that can be trusted (${code}). ${advice}`)
  }
  const advice = "Check that the server is running, and that `baseUrl` and any proxy variable are right."
  return failure(endpoint, "unreachable", `could not be reached (${code}). ${advice}`, { retryable: true })
}

const CHECK_ADDRESS = "Check its `baseUrl`, which usually ends in /v1, its `model` and its `provider`."
const CHECK_SERVER = "Try again later, or look at the server's own log."
const OUT_OF_CREDIT = /insufficient_quota|credit balance is too low|billing_error|billing_hard_limit/i
const TOO_LONG =
  /context.(length|size|window|limit)|`inputs` tokens|(prompt|input) is too long|maximum (prompt length|number of tokens allowed)/i
const BAD_KEY = /API_KEY_INVALID|valid API key|invalid_api_key|authentication_error/i

const checkKey = ({ apiKey }: ChatEndpoint): string =>
  apiKey ? `Check the key in ${apiKey.label ?? "its variable"}.` : "Name the variable that holds one in `apiKeyEnv`."

const worthRetrying = (reason: ChatFailure, status: number): boolean =>
  isRetryableStatus(status) && reason !== "quota" && reason !== "context_length" && reason !== "unauthorized"

function diagnose(endpoint: ChatEndpoint, status: number, body: string): [ChatFailure, what: string, advice: string] {
  if (status === 402 || OUT_OF_CREDIT.test(body)) {
    return ["quota", "is out of quota or credit", "Add some to the account, or use another model."]
  }
  // No wait would let through a request that is larger than a whole minute's allowance.
  if (/request too large.*\bLimit \d/is.test(body)) {
    const what = "was sent more than the account may send in a minute"
    return ["context_length", what, "Set its `contextLength` below that limit, or have the limit raised."]
  }
  if (status === 429) return ["rate_limited", "is rate limited", "Try again later, or lower its `maxConcurrency`."]
  if (status === 413 || TOO_LONG.test(body)) {
    return ["context_length", "was sent more than fits its context", "Set its `contextLength`, or send less."]
  }
  if (status === 401 || status === 403 || (status < 500 && BAD_KEY.test(body))) {
    return ["unauthorized", endpoint.apiKey ? "refused the key" : "needs a key", checkKey(endpoint)]
  }
  if (status === 407) return ["unauthorized", "is behind a proxy that wants a login", "Put it in the proxy's URL."]
  if (status === 408 || status === 504) return ["timeout", "timed out", CHECK_SERVER]
  if (status >= 500) return ["server_error", "had a server error", CHECK_SERVER]
  if (status < 400) return ["rejected", "answered with a redirect", "Set `baseUrl` to the address that it moved to."]
  if (status === 404 || status === 405) return ["rejected", "was not found", CHECK_ADDRESS]
  if (/supports? (tool|function)|tool.choice.{0,9}requires|--jinja/i.test(body)) {
    return ["rejected", "does not take tools", "Turn on the server's tool calling, or set `useTools` to false."]
  }
  return ["rejected", "rejected the request", "Check its `model`, `maxOutputTokens`, `temperature` and `effort`."]
}
