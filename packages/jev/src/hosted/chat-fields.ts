// Asks a chat host for the probabilities of one token, with no thinking first. Each host has its own words for that and
// may refuse the others', and a gateway hides which host it is. So a refusal that names a field amends the request.
import { hostMessage } from "@village/core/http/host-message"
import type { Http, HttpResponse } from "@village/core/http/http"
import * as Effect from "effect/Effect"
import * as Record from "effect/Record"

type Fields = Readonly<Record<string, unknown>>

/** The most that OpenAI's API allows. Azure, Fireworks and OpenAI's reasoning models allow only 5. */
const MOST_LOGPROBS = 20
const FEW_LOGPROBS = 5
/** A reasoning model of OpenAI's spends a few tokens before its first, even with reasoning off. */
const ROOM_TO_BEGIN = 16

/** For Ollama and OpenAI, and for llama.cpp and vLLM. */
const NO_THINKING = { reasoning_effort: "none", chat_template_kwargs: { enable_thinking: false } }

function firstGuess({ hostname, searchParams }: URL): Fields {
  const isOpenAi = /(^|\.)(openai|azure)\.com$/.test(hostname) || searchParams.has("api-version")
  const oneToken = isOpenAi ? { max_completion_tokens: 1 } : { max_tokens: 1, ...NO_THINKING }
  return { logprobs: true, top_logprobs: MOST_LOGPROBS, ...oneToken }
}

const without = (fields: Fields, names: ReadonlyArray<string>): Fields =>
  Record.filter(fields, (_, name) => !names.includes(name))

function amended(fields: Fields, said: string): Fields {
  const [cap, otherCap] =
    "max_tokens" in fields ? ["max_tokens", "max_completion_tokens"] : ["max_completion_tokens", "max_tokens"]
  const hints = Object.keys(NO_THINKING).filter((name) => name in fields)
  const named = hints.filter((name) => said.includes(name))
  if (named.length > 0) return without(fields, named)
  if (/could not finish|below minimum/i.test(said)) return { ...fields, [cap]: ROOM_TO_BEGIN }
  if (said.includes(cap)) return { ...without(fields, [cap]), [otherCap]: fields[cap] }
  if (said.includes("top_logprobs") && fields.top_logprobs !== FEW_LOGPROBS)
    return { ...fields, top_logprobs: FEW_LOGPROBS }
  // OpenAI's reasoning models give probabilities only with reasoning off.
  if (said.includes("logprobs")) return { ...fields, reasoning_effort: "none" }
  return without(fields, hints)
}

/** An `Http` that adds the fields to each JSON body, starting from those that the host last accepted. */
export function withOneTokenFields(http: Http, baseUrl: string): Http {
  let taken = firstGuess(new URL(baseUrl))
  return {
    post: Effect.fnUntraced(function* (request, timeoutMs) {
      const asked: object = JSON.parse(String(request.body))
      const refusals = new Map<string, HttpResponse>()
      for (let fields = taken; ;) {
        const key = JSON.stringify(Object.entries(fields).toSorted(([a], [b]) => a.localeCompare(b)))
        // The amendments have led back to what was refused before, so that refusal is the one to show.
        const refusal = refusals.get(key)
        if (refusal) return refusal
        const response = yield* http.post({ ...request, body: JSON.stringify({ ...fields, ...asked }) }, timeoutMs)
        if (response.status < 300) taken = fields
        if (response.status !== 400 && response.status !== 422) return response
        refusals.set(key, response)
        fields = amended(fields, hostMessage(response.text))
      }
    }),
  }
}
