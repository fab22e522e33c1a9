import type { ChatEndpoint, ChatError, ChatReply, Listeners, Usage } from "@village/core/chat/chat-model"
import * as Result from "effect/Result"
import * as Schema from "effect/Schema"
import * as SchemaJITCompiler from "effect/schema/SchemaJITCompiler"
import { parseObject, withDistinctIds } from "../calls.ts"
import { type Fault, faulty } from "../failure.ts"
import { CallDrafts } from "./call-drafts.ts"
import { type Carried, Completion, unshownChars, usageOf, type WireMessage } from "./wire.ts"

/** Compiling the check costs a few milliseconds, which a process that reads only a few replies would never get back. */
const CHECKS_BEFORE_COMPILING = 16
let checks = 0
let check = Schema.is(Completion)

function isCompletion(piece: unknown): piece is Completion {
  if (++checks === CHECKS_BEFORE_COMPILING) {
    SchemaJITCompiler.enable(Completion.ast)
    check = Schema.is(Completion)
  }
  return check(piece)
}

/** A reply being put together, from one whole completion or from the chunks of a stream. */
export class Draft {
  readonly #listeners: Listeners
  #calls: CallDrafts | undefined
  #reasoning: { reasoning_content?: string; reasoning_details?: Array<unknown> } | undefined
  #text = ""
  #begun = false
  #finish: string | undefined
  #usage: Usage | undefined
  #fault: Fault | undefined

  constructor(listeners: Listeners = {}) {
    this.#listeners = listeners
  }

  get failed(): boolean {
    return this.#fault !== undefined
  }

  /** Takes the JSON of a completion or of a chunk. */
  add(json: string): this {
    const piece = parseObject(json)
    if (!isCompletion(piece)) return this.#fail({ kind: "nonsense" })
    if (piece.usage) this.#usage = usageOf(piece.usage) ?? this.#usage
    if (piece.error) return this.#fail({ kind: "error", error: piece.error })

    const choice = piece.choices?.[0]
    // Some streams repeat the whole message so far beside each delta, and some whole completions have an empty delta.
    if (choice?.message && !this.#begun) this.#addMessage(choice.message, true)
    else if (choice?.delta) this.#addMessage(choice.delta, false)
    if (choice?.finish_reason) this.#finish = choice.finish_reason
    if (this.#finish === "error") return this.#fail({ kind: "error", error: choice })
    return this
  }

  /** Notes that the server has said all that it meant to, though it may have given no `finish_reason`. */
  close(): this {
    this.#finish ??= "stop"
    return this
  }

  reply(endpoint: ChatEndpoint): Result.Result<ChatReply, ChatError> {
    const fault = this.#fault ?? this.#shortfall()
    if (fault) return Result.fail(faulty(endpoint, fault, this.#usage))

    const calls = this.#calls?.all() ?? []
    const message = { role: "assistant", text: this.#text, calls: withDistinctIds(calls) } as const
    const data: Carried | undefined =
      this.#reasoning || calls.some((call) => call.extra)
        ? { fields: this.#reasoning ?? {}, extras: calls.map((call) => call.extra) }
        : undefined
    return Result.succeed({
      message: data ? { ...message, carry: { model: endpoint.id, data } } : message,
      cutOff: this.#finish === "length",
      usage: this.#usage,
    })
  }

  #fail(fault: Fault): this {
    this.#fault ??= fault
    return this
  }

  #shortfall(): Fault | undefined {
    if (this.#finish === "content_filter") return { kind: "filtered" }
    if (!this.#begun) return { kind: "nonsense" }
    return this.#finish ? undefined : { kind: "ended_early" }
  }

  #addMessage(message: WireMessage, whole: boolean) {
    const { content, refusal, tool_calls, reasoning_content, reasoning_details } = message
    this.#begun = true
    const text = (typeof content === "string" ? content : content?.map((part) => part.text ?? "").join("")) || refusal
    this.#listeners.onOutput?.((text?.length ?? 0) + unshownChars(message))
    if (text) {
      this.#text += text
      this.#listeners.onText?.(text)
    }
    if (typeof reasoning_content === "string") {
      this.#reasoning ??= {}
      this.#reasoning.reasoning_content = (this.#reasoning.reasoning_content ?? "") + reasoning_content
    }
    reasoning_details?.forEach((detail) => ((this.#reasoning ??= {}).reasoning_details ??= []).push(detail))
    tool_calls?.forEach((piece) => (this.#calls ??= new CallDrafts()).add(piece, whole))
  }
}
