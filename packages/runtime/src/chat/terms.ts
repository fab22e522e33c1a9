// Hosts differ in what they accept, and behind a gateway only their refusals tell which one we are talking to.
import type { ChatEndpoint } from "@village/core/chat/chat-model"
import type { Forcing } from "./forcing.ts"
import type { TokenLimits } from "./output-cap.ts"

/** What a host is taken to accept. */
export interface Terms {
  /** `max_tokens`, and not only OpenAI's newer `max_completion_tokens`. */
  readonly maxTokens: boolean
  readonly temperature: boolean
  readonly streamOptions: boolean
  /** Tool parameters with `$schema` and `additionalProperties`. */
  readonly fullSchemas: boolean
  /** Earlier tool calls that have no thought signature. */
  readonly unsignedCalls: boolean
  /** Adaptive thinking at Anthropic, and encrypted reasoning in the Responses API. */
  readonly thinking: boolean
  readonly limits: TokenLimits
  /** The ways to force a tool call that are left to try, best first. */
  readonly forcing: ReadonlyArray<Forcing>
}

const OPENAI_REASONING_MODEL = /^(ft:)?(o\d|gpt-[5-9])/

/** A first guess, which spares the well-known hosts a refusal. */
export function usualTerms({ provider, baseUrl, model }: ChatEndpoint): Terms {
  const { hostname } = new URL(baseUrl)
  const reasons = OPENAI_REASONING_MODEL.test(model)
  const speaksCompletions = provider === "open_ai_compat" || provider === "gemini"
  return {
    maxTokens: !reasons && hostname !== "api.openai.com",
    temperature: !reasons,
    streamOptions: true,
    fullSchemas: provider !== "gemini" && !model.includes("gemini"),
    unsignedCalls: true,
    thinking: true,
    limits: {},
    forcing: speaksCompletions ? ["named", "required", "grammar", "asked"] : ["named", "asked"],
  }
}

const OBJECTIONS = [
  ["maxTokens", /(unsupported|not supported).{0,80}max_(completion_)?tokens|max_tokens.{0,20}not supported/is],
  ["temperature", /temperature.{0,60}(not support|deprecated|only .{0,20}\b1\b)|unsupported.{0,30}temperature/is],
  ["streamOptions", /stream_options/],
  ["fullSchemas", /\$schema|additional_?properties/i],
  ["unsignedCalls", /thought_?signature/i],
  ["thinking", /adaptive|encrypted.content/i],
] as const

/** The terms without what a host's error body objects to, if it objects to something that we can do without. */
export function conceding(terms: Terms, body: string): Terms | undefined {
  const objection = OBJECTIONS.find(([term, pattern]) => terms[term] && pattern.test(body))
  return objection && { ...terms, [objection[0]]: false }
}
