// One reader's way through a task: its answer as it is written, and each change of its state.
import type { StreamResponse } from "@a2a-js/sdk"
import * as Effect from "effect/Effect"
import type { Piece, TextTail } from "../daemon/live-text.ts"
import { answerArtifact, type Backend, findTask, hasEnded, needsInput, type StoredTask } from "./task.ts"

/** What a client has of the answer. An update either adds to the artifact or replaces it. */
class SentAnswer {
  #text = ""
  #last: Piece | undefined

  /** A reply that follows a tool call, or a failed attempt, takes the place of the one before. */
  add(piece: Piece) {
    const append = this.#last?.agent === piece.agent && this.#last.after === piece.after
    this.#text = append ? this.#text + piece.text : piece.text
    this.#last = piece
    return { artifact: answerArtifact(piece.text), append, lastChunk: false }
  }

  finish(answer: string) {
    const append = this.#text !== "" && answer.startsWith(this.#text)
    return { artifact: answerArtifact(append ? answer.slice(this.#text.length) : answer), append, lastChunk: true }
  }
}

const answerOf = ({ artifacts: [artifact] }: StoredTask): string | undefined => {
  const content = artifact?.parts[0]?.content
  return content?.$case === "text" ? content.value : undefined
}

/** Gives the way to wait for the next events. The first is the task, and the last is its end or a question. */
export const followTask = Effect.fnUntraced(function* (backend: Backend, id: string, historyLength?: number) {
  const { village, liveText } = backend
  const news = yield* village.events.follow(id)
  const sent = new SentAnswer()
  let tail: TextTail | undefined
  let readText: ReturnType<TextTail["reader"]> | undefined

  function newText(): ReadonlyArray<Piece> {
    const current = liveText.of(id)
    if (current && current !== tail) {
      tail = current
      readText = current.reader(current.seq)
    }
    return readText?.(Infinity).filter(({ toUser }) => toUser) ?? []
  }

  const unsent = [...newText()]
  const first = yield* findTask(backend, id, historyLength)
  const about = { taskId: id, contextId: first.contextId, metadata: undefined }
  const artifactUpdate = (update: ReturnType<SentAnswer["add"]>): StreamResponse => ({
    payload: { $case: "artifactUpdate", value: { ...about, ...update } },
  })
  let { status: shown } = first
  let seenUpTo: number | undefined

  const read = Effect.gen(function* () {
    news.closeUnsafe()
    const events = [...unsent.splice(0), ...newText()].map((piece) => artifactUpdate(sent.add(piece)))
    // While a model writes there is only text, and no need to ask the journal for each piece.
    if (events.length > 0 && liveText.of(id)?.seq === seenUpTo && seenUpTo !== undefined) return { events, last: false }
    seenUpTo = liveText.of(id)?.seq
    const task = yield* findTask(backend, id, 0)
    const { status, metadata } = task
    const last = hasEnded(task) || needsInput(task)
    const answer = answerOf(task)
    if (answer !== undefined)
      events.push(...newText().map((piece) => artifactUpdate(sent.add(piece))), artifactUpdate(sent.finish(answer)))
    if (last || status.message?.messageId !== shown.message?.messageId)
      events.push({ payload: { $case: "statusUpdate", value: { ...about, status, metadata } } })
    shown = status
    return { events, last }
  })

  const next = Effect.gen(function* () {
    yield* news.await
    // So that a burst goes out in one write.
    yield* Effect.yieldNow
    return yield* read
  })
  news.openUnsafe()
  // The answer comes as updates, even if the task has it already.
  return { first: { ...first, artifacts: [] }, next }
})
