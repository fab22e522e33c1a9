// A streamed chat completion.
import type { ChatCompletionChunk } from "openai/resources/chat/completions"
import { errorBody } from "../http/api-error.ts"
import { frame } from "../http/event-stream.ts"
import type { ChatRequest } from "./chat-request.ts"
import { type Completion, finishOf, headOf, usageOf, warningsOf } from "./completion.ts"
import type { Framing } from "./stream.ts"

export function completionChunks({ model, stream_options: options }: ChatRequest, request: string): Framing {
  const head = headOf(request, model)
  const chunk = (rest: Pick<ChatCompletionChunk, "choices" | "usage"> & Pick<Completion, "warnings">): string =>
    frame({ ...head, object: "chat.completion.chunk", ...rest } satisfies ChatCompletionChunk)
  const delta = (change: ChatCompletionChunk.Choice.Delta): string =>
    chunk({ choices: [{ index: 0, delta: change, finish_reason: null }] })
  return {
    opening: () => delta({ role: "assistant", content: "" }),
    text: (content) => delta({ content }),
    ending(result) {
      const last = chunk({ choices: [{ index: 0, delta: {}, finish_reason: finishOf(result) }], ...warningsOf(result) })
      const usage = options?.include_usage ? chunk({ choices: [], usage: usageOf(result) }) : ""
      return `${last}${usage}data: [DONE]\n\n`
    },
    failure: (error) => frame(errorBody(error)),
  }
}
