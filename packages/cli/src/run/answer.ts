import type { EventRecord } from "@village/core/events/event"
import type { TextPiece } from "@village/runtime/state/requester"
import { write } from "../terminal/output.ts"

export interface AnswerWriter {
  readonly onText: (piece: TextPiece) => boolean
  readonly onEvent: (record: EventRecord) => void
  /** Prints the answer, unless it is what was just streamed, and ends the line. */
  readonly finish: (answer: string) => void
}

/**
 * Prints an answer as it is written. What a servant says on its way to a tool call cannot be told from its answer until
 * it is over, so each reply of the model is a paragraph of its own.
 */
export function answerWriter(): AnswerWriter {
  let latest = ""
  let writer: string | undefined

  function endLine(): void {
    if (!latest || latest.endsWith("\n")) return
    write("\n")
    latest += "\n"
  }

  function begin(): void {
    endLine()
    if (latest) write("\n")
    latest = ""
  }

  return {
    onText({ agent, text, toUser }) {
      if (!toUser) return false
      if (agent !== writer) begin()
      writer = agent
      latest += text
      write(text)
      return true
    },
    onEvent(record) {
      if (record.event !== "model" || record.agent !== writer) return
      // Progress is drawn only below a whole line.
      endLine()
      latest = latest && `${latest.trimEnd()}\n`
      writer = undefined
    },
    finish(answer) {
      if (answer && answer.trim() !== latest.trim()) {
        begin()
        write((latest = answer))
      }
      endLine()
    },
  }
}
