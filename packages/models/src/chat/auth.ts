import type { ChatEndpoint } from "@village/core/chat/chat-model"
import * as Redacted from "effect/Redacted"

/** The header that carries the endpoint's key, if it has one. */
export function authHeaders({ provider, apiKey }: ChatEndpoint): Readonly<Record<string, string>> {
  if (!apiKey) return {}
  const key = Redacted.value(apiKey)
  return provider === "anthropic" ? { "x-api-key": key } : { authorization: `Bearer ${key}` }
}
