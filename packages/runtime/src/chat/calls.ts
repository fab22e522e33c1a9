import type { ToolCall } from "@village/core/chat/chat-model"
import { parseExactly } from "@village/core/json/exact"
import * as Predicate from "effect/Predicate"

/** Gives a new id to each call that has none, or has one that an earlier call took. */
export function withDistinctIds(calls: ReadonlyArray<ToolCall>): Array<ToolCall> {
  const taken = new Set<string>()
  return calls.map(({ id: given, name, arguments: written }) => {
    const id = given === "" || taken.has(given) ? `call_${crypto.randomUUID().replaceAll("-", "")}` : given
    taken.add(id)
    return { id, name, arguments: written }
  })
}

/** The object that the text spells, if it spells one. */
export function parseObject(text: string): object | undefined {
  try {
    const value = parseExactly(text)
    return Predicate.isObject(value) ? value : undefined
  } catch {
    return undefined
  }
}

/** Hosts check the calls in a history too, and one that a model botched would get every later request refused. */
export const resendable = ({ id, name, arguments: written }: ToolCall): ToolCall => ({
  id,
  name: /^[\w-]{1,64}$/.test(name) ? name : "unknown",
  arguments: parseObject(written) ? written : "{}",
})
