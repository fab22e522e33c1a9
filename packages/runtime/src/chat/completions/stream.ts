import type { BodyReader } from "@village/core/http/http"
import * as SchemaJITCompiler from "effect/schema/SchemaJITCompiler"
import { createParser } from "eventsource-parser"
import { Draft } from "./draft.ts"
import { Completion } from "./wire.ts"

// A stream is checked thousands of times a reply, which repays the few milliseconds that compiling takes.
SchemaJITCompiler.enable(Completion.ast)

export interface StreamReader {
  readonly read: BodyReader
  readonly end: () => Draft
}

/** Reads the body of a response that was asked to be a stream, whatever its content type claims. */
export function streamReader(onText: (text: string) => void): StreamReader {
  const draft = new Draft(onText)
  const decoder = new TextDecoder()
  /** The body so far, until an event shows that it is a stream and not plain JSON. */
  let plain: string | undefined = ""
  let done = false

  const parser = createParser({
    onEvent({ event, data }) {
      plain = undefined
      if (done || event === "ping" || data.trim() === "") return
      if (data.startsWith("[DONE]")) {
        done = true
        draft.close()
      } else {
        done = draft.add(event === "error" ? JSON.stringify({ error: data }) : data).failed
      }
    },
  })

  return {
    read(bytes) {
      const text = decoder.decode(bytes, { stream: true })
      if (plain !== undefined) plain += text
      parser.feed(text)
      return done ? "enough" : undefined
    },
    end() {
      // The last event may lack its blank line.
      parser.feed("\n\n")
      return plain === undefined ? draft : draft.add(plain).close()
    },
  }
}
