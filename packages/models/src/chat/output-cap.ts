// Hosts refuse an output cap that is more than the model writes, or than the input leaves. Most say what would do.
import { estimateTokens } from "@village/core/budget/price"
import type { ChatRequest } from "@village/core/chat/chat-model"
import { tokensOf } from "@village/core/prompt/transcript"

/** With less room than this for a reply, it is the input that is too long. */
const LEAST_CAP = 256

/** What a host has been found to allow, in tokens. */
export interface TokenLimits {
  readonly output?: number
  /** For the input and the cap together: a context, or an allowance for one minute. */
  readonly total?: number
}

export interface LowerCap {
  readonly cap: number
  /** What the refusal showed that holds for later requests too. */
  readonly limits: TokenLimits
}

const NAMES_THE_CAP = /max(imum)?.?(completion|output|new)?.?tokens|(output|completion) tokens/i
const TOO_LARGE = /too (large|big|high|many)|exceed|(less|greater|more|larger) than|at most|range|should be in|[<>]/i
const ABOUT_CONTEXT = /context|max_model_len|\binputs?\b|prompt/i

const MOST_OUTPUT =
  /(?:at most|less than or equal to|limit of|\[\d, ?|\d > |tokens > |<= |between \d and|\(inclusive\) to) ?`?(\d+)( \(exclusive)?/i
const MOST_IN_ALL = /(?:context (?:length|window|size)\D{1,12}|max_model_len\D{1,20}|\bLimit |\d \+ \d+ > |<= )(\d+)/i
const INPUT = /(\d+) (?:`inputs`|input) tokens|(\d+) \+ \d+ >/i
const INPUT_AND_CAP = /requested (?:about |a total of |~)?(\d+)(?!\d| output)/i

const numberIn = (message: string, pattern: RegExp): number | undefined => {
  const digits = pattern.exec(message)?.slice(1).find(Boolean)
  return digits === undefined ? undefined : Number(digits)
}

/** The request's cap, lowered to what the host is known to allow. */
export function capWithin(
  { output = Infinity, total }: TokenLimits,
  { maxOutputTokens, messages, tools }: ChatRequest,
): number | undefined {
  if (maxOutputTokens === undefined) return undefined
  if (total === undefined) return Math.min(maxOutputTokens, output)
  const input = messages.reduce((sum, message) => sum + tokensOf(message), estimateTokens(JSON.stringify(tools)))
  // Our estimate is on the high side, so where it leaves little the host is asked for more, and may correct us.
  return Math.min(maxOutputTokens, output, Math.max(total - input, total >> 2))
}

/** A cap to send in place of `sent`, if the host's message objects to that and a useful one is left. */
export function lowerCap(sent: number, message: string): LowerCap | undefined {
  const lower = capAskedFor(sent, message.replaceAll(/(?<=\d),(?=\d{3}\b)/g, ""))
  return lower && lower.cap < sent && lower.cap >= LEAST_CAP ? lower : undefined
}

function capAskedFor(sent: number, message: string): LowerCap | undefined {
  // OpenRouter's credit can be topped up at any time, so this is not remembered.
  const affordable = numberIn(message, /can only afford (\d+)/i)
  if (affordable !== undefined) return { cap: affordable, limits: {} }

  const total = numberIn(message, MOST_IN_ALL)
  const input = inputCounted(sent, message)
  if (total !== undefined && input !== undefined) return { cap: total - input, limits: { total } }
  if (!NAMES_THE_CAP.test(message) || !(TOO_LARGE.test(message) || total !== undefined)) return undefined

  const [, most, exclusive] = MOST_OUTPUT.exec(message) ?? []
  const output = Number(most) - (exclusive ? 1 : 0)
  if (output < sent) return { cap: output, limits: { output } }

  // The host has not said what would do. A refusal is free, so halving finds out.
  const cap = Math.min(sent, total ?? sent) >> 1
  if (total !== undefined) return { cap, limits: { total } }
  return { cap, limits: ABOUT_CONTEXT.test(message) ? {} : { output: cap } }
}

function inputCounted(sent: number, message: string): number | undefined {
  // vLLM stops counting once the input is too long for the cap, and then gives only a lower bound.
  if (/at least \d+ input/i.test(message)) return undefined
  const inAll = numberIn(message, INPUT_AND_CAP)
  return numberIn(message, INPUT) ?? (inAll !== undefined && inAll > sent ? inAll - sent : undefined)
}
