import { parseObject } from "../calls.ts"
import type { WireCall } from "./wire.ts"

export interface CallDraft {
  id: string
  name: string
  arguments: string
  extra: unknown
}

/** Puts tool calls together from their pieces. Servers omit, repeat and reuse indexes, ids and names, so none is trusted alone. */
export class CallDrafts {
  readonly #calls: Array<CallDraft> = []
  readonly #latestAt = new Map<number | undefined, CallDraft>()
  readonly #byId = new Map<string, CallDraft>()

  /** `whole` is for a call that was not streamed. */
  add(piece: WireCall, whole: boolean): void {
    const written = piece.function?.arguments ?? ""
    const text = typeof written === "string" ? written : JSON.stringify(written)
    let call = whole ? undefined : this.#continued(piece)
    if (!call || beginsAnother(piece, text, call)) {
      call = { id: "", name: "", arguments: "", extra: undefined }
      this.#calls.push(call)
      this.#latestAt.set(piece.index ?? undefined, call)
    }
    if (piece.id && !call.id) {
      call.id = piece.id
      this.#byId.set(piece.id, call)
    }
    call.name ||= piece.function?.name ?? ""
    call.arguments += text
    call.extra ??= piece.extra_content
  }

  all(): Array<CallDraft> {
    return this.#calls.filter((call, position) => !echoes(call, this.#calls[position - 1]))
  }

  /** The call that a piece seems to go on with. */
  #continued({ index, id, function: fn }: WireCall): CallDraft | undefined {
    const latest = this.#latestAt.get(index ?? undefined)
    if (!latest) return id || fn?.name ? undefined : this.#calls.at(-1)
    return (id && id !== latest.id && this.#byId.get(id)) || latest
  }
}

function beginsAnother({ id, function: fn }: WireCall, text: string, call: CallDraft): boolean {
  if (!fn?.name || !call.name) return false
  if (fn.name !== call.name || (id && call.id && id !== call.id)) return true
  // When the name comes with every piece, only whole arguments show that the last call is over.
  return /^\s*(\{|$)/.test(text) && parseObject(call.arguments) !== undefined
}

/** Some servers end a call by sending it again, with its arguments or without. It must not run twice. */
function echoes(call: CallDraft, last: CallDraft | undefined): boolean {
  if (!last?.arguments || call.id !== last.id || call.name !== last.name) return false
  return call.arguments.trim() === "" || (call.id !== "" && call.arguments === last.arguments)
}
