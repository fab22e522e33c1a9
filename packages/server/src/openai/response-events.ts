// A streamed response.
import { errorBody } from "../http/api-error.ts"
import { frame } from "../http/event-stream.ts"
import type { Echo } from "./response-request.ts"
import { emptyMessage, inProgress, partOf, type ResponseId, responseOf } from "./response.ts"
import type { Framing } from "./stream.ts"

export function responseEvents(id: ResponseId, echo: Echo): Framing {
  let sent = 0
  const event = (type: string, fields: object): string => frame({ type, sequence_number: sent++, ...fields }, type)
  const begun = inProgress(id, echo)
  const item = emptyMessage(id)
  const place = { item_id: item.id, output_index: 0, content_index: 0 }
  return {
    opening: () =>
      event("response.created", { response: begun }) +
      event("response.in_progress", { response: begun }) +
      event("response.output_item.added", { output_index: 0, item }) +
      event("response.content_part.added", { ...place, part: partOf("") }),
    text: (delta) => event("response.output_text.delta", { ...place, delta, logprobs: [] }),
    ending(result, text) {
      const response = responseOf(id, echo, result, text)
      return (
        event("response.output_text.done", { ...place, text, logprobs: [] }) +
        event("response.content_part.done", { ...place, part: partOf(text) }) +
        event("response.output_item.done", { output_index: 0, item: response.output[0] }) +
        event(`response.${response.status}`, { response })
      )
    },
    failure(failure) {
      // OpenAI documents these keys on the event itself, and its clients throw only if they are under `error`.
      const { error } = errorBody(failure)
      const { code, message, param } = error
      return (
        event("error", { code, message, param, error }) +
        event("response.failed", { response: { ...begun, status: "failed", error: { code, message } } })
      )
    },
  }
}
