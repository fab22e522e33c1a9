// What an attempt is charged when it ends with no reply.
import type { ChatError, Usage } from "../chat/chat-model.ts"

/** Hosts hide reasoning, so a stream's time is charged too, at the pace of a fast model. */
const TOKENS_PER_MS = 0.25
/** A failure this late is taken for a gateway that gave up on a model at work, which is billed. Refusals come sooner. */
const REFUSED_WITHIN_MS = 15_000

export interface BrokenOff {
  /** Unset when it was we who hung up. */
  readonly error: ChatError | undefined
  /** A person or a shutdown stopped the whole request. A batch, a day or a resumed request goes on with what is left. */
  readonly stopped: boolean
  readonly elapsedMs: number
  /** Unset if no reply had begun to arrive. */
  readonly streamedChars: number | undefined
  readonly estimatedInput: number
  readonly reservedInput: number
  readonly cap: number
}

const usage = (inputTokens: number, outputTokens: number): Usage => ({ inputTokens, cachedTokens: 0, outputTokens })

export function brokenOffUsage(attempt: BrokenOff): Usage {
  const { error, stopped, elapsedMs, streamedChars = 0, estimatedInput, reservedInput, cap } = attempt
  const byTime = usage(reservedInput, Math.min(cap, streamedChars + Math.ceil(elapsedMs * TOKENS_PER_MS)))
  // A count that came before a stream broke leaves out what followed it.
  if (error?.usage && error.retryable && streamedChars > 0)
    return { ...error.usage, outputTokens: Math.max(error.usage.outputTokens, byTime.outputTokens) }
  if (error?.usage) return error.usage
  if (streamedChars > 0 || stopped) return byTime
  // Until a reply begins, nothing shows how much was written, and a host may go on writing after the line is cut.
  if (!error || (error.billed && (error.reason === "timeout" || error.reason === "bad_response")))
    return attempt.streamedChars === undefined ? usage(reservedInput, cap) : byTime
  if (elapsedMs >= REFUSED_WITHIN_MS && error.retryable && error.reason !== "rate_limited") return byTime
  return usage(error.billed ? Math.min(estimatedInput, reservedInput) : 0, 0)
}
