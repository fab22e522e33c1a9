import type { BodyReader } from "@village/core/http/http"
import { createParser } from "eventsource-parser"
import { parseObject } from "../calls.ts"
import type { ReplyDraft } from "./draft.ts"

export interface StreamReader {
  readonly read: BodyReader
  /** Takes whatever of the body `read` has not had. */
  readonly end: (rest?: string) => ReplyDraft
}

/** Reads a body that should be a stream of chunks, and may be one whole completion. */
export function streamReader(draft: ReplyDraft): StreamReader {
  const decoder = new TextDecoder()
  /** The body so far, until an event shows that it is a stream and not plain JSON. */
  let plain: string | undefined = ""
  let done = false

  const fail = (error = "") => (done ||= draft.add(JSON.stringify({ error: parseObject(error) ?? error })).failed)
  const parser = createParser({
    onEvent({ event, data }) {
      plain = undefined
      if (done || event === "ping" || data.trim() === "") return
      if (data.startsWith("[DONE]")) {
        done = true
        draft.close()
      } else if (event === "error") fail(data)
      else done = draft.add(data).failed
    },
    // Older llama.cpp servers report a failure in a field of their own.
    onError({ field, value }) {
      if (field === "error") fail(value)
    },
  })

  function feed(text: string) {
    if (plain !== undefined) plain += text
    parser.feed(text)
  }

  return {
    read(bytes) {
      feed(decoder.decode(bytes, { stream: true }))
      return done ? "enough" : undefined
    },
    end(rest = "") {
      // The last event may lack its blank line.
      feed(`${rest}\n\n`)
      return plain === undefined ? draft : draft.add(plain).close()
    },
  }
}
