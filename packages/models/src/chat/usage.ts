import type { Usage } from "@village/core/chat/chat-model"

type Count = number | null | undefined

/** The usage that a host's counts amount to. No prompt is free, so an input of zero is a host that does not count. */
export function usageFrom(counts: {
  input: Count
  cached: Count
  cacheWrite: Count
  output: Count
}): Usage | undefined {
  const { input, cached, cacheWrite, output } = counts
  if (!isCount(input) || input === 0 || !isCount(output)) return undefined
  const cachedTokens = isCount(cached) ? Math.min(cached, input) : 0
  const usage = { inputTokens: input, cachedTokens, outputTokens: output }
  return isCount(cacheWrite) && cacheWrite > 0
    ? { ...usage, cacheWriteTokens: Math.min(cacheWrite, input - cachedTokens) }
    : usage
}

const isCount = (count: Count): count is number => Number.isSafeInteger(count) && Number(count) >= 0
