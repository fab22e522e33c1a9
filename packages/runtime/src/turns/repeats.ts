import type { ToolCall } from "@village/core/chat/chat-model"
import { parseExactly } from "@village/core/json/exact"

interface Seen {
  readonly result: string
  readonly times: number
  /** The request's count of writes just after the call, so that a call's own write does not excuse repeating it. */
  readonly writes: number
}

/** Spacing does not make a call a different one. */
function keyOf({ name, arguments: written }: ToolCall): string {
  try {
    return `${name} ${JSON.stringify(parseExactly(written))}`
  } catch {
    return `${name} ${written}`
  }
}

/** Stops a turn from making one call over and over while nothing changes. */
export class Repeats {
  readonly refusal =
    "Refused: you have repeated this call twice with the same result, and nothing has changed since. Use that result, or try something else."
  #seen: Map<string, Seen> | undefined
  readonly #request: { readonly writes: number }

  constructor(request: { readonly writes: number }) {
    this.#request = request
  }

  /** The result that this call has had twice running, if the request has written nothing since. */
  stuckOn(call: ToolCall): string | undefined {
    const seen = this.#seen?.get(keyOf(call))
    return seen && seen.times >= 2 && seen.writes === this.#request.writes ? seen.result : undefined
  }

  /** Comes before the call's own write is counted. */
  note(call: ToolCall, result: string, wrote: boolean): void {
    if (result === this.refusal) return
    const { writes } = this.#request
    const key = keyOf(call)
    const seen = (this.#seen ??= new Map<string, Seen>()).get(key)
    const times = seen?.result === result && seen.writes === writes ? seen.times + 1 : 1
    this.#seen.set(key, { result, times, writes: writes + Number(wrote) })
  }
}
