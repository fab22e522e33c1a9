// A request, as A2A shows it. The journal is the only store of tasks.
import { Artifact, Message, type Task, TaskState, type TaskStatus } from "@a2a-js/sdk"
import { TaskNotFoundError } from "@a2a-js/sdk/errors"
import { quoted } from "@village/core/problems/problem"
import { ownName } from "@village/core/requests/caller-names"
import { resultFor } from "@village/core/requests/for-caller"
import type { FinalStatus } from "@village/core/requests/result"
import type { StoredRequest } from "@village/store/journal/requests"
import { answeredQuestions, itemsOf } from "@village/store/journal/waits"
import * as Effect from "effect/Effect"
import type { Daemon } from "../daemon/daemon.ts"
import type { OwnRequests } from "../daemon/own-requests.ts"
import { openQuestionOf, whileWaiting } from "../views/reply.ts"
import { asWarnings, shortfallsOf } from "../views/shortfalls.ts"
import { KEY_START } from "./message.ts"

/** The daemon, as the holder of one call's token may use it. */
export interface Backend extends Daemon {
  readonly own: OwnRequests
}

export type StoredTask = Task & { readonly status: TaskStatus }

const FINAL_STATES: Record<FinalStatus, TaskState> = {
  answered: TaskState.TASK_STATE_COMPLETED,
  cancelled: TaskState.TASK_STATE_CANCELED,
  failed: TaskState.TASK_STATE_FAILED,
  budget_exhausted: TaskState.TASK_STATE_FAILED,
  timeout: TaskState.TASK_STATE_FAILED,
  undecided: TaskState.TASK_STATE_FAILED,
}

export const hasEnded = ({ status }: StoredTask): boolean => Object.values(FINAL_STATES).includes(status.state)

export const needsInput = ({ status }: StoredTask): boolean => status.state === TaskState.TASK_STATE_INPUT_REQUIRED

export const answerArtifact = (text: string): Artifact =>
  Artifact.fromJSON({ artifactId: "answer", name: "answer", parts: [{ text, mediaType: "text/plain" }] })

/** Only its last `historyLength` messages are in its history. */
export const taskOf = Effect.fnUntraced(function* (
  { village: { store, source }, own: { caller } }: Backend,
  stored: StoredRequest,
  historyLength = Infinity,
) {
  const { id, submission } = stored
  const contextId = ownName(caller, stored.conversation)
  const said = (role: "ROLE_USER" | "ROLE_AGENT", messageId: string, text: string): Message =>
    Message.fromJSON({ messageId, contextId, taskId: id, role, parts: [{ text }] })

  const result = stored.result && resultFor(caller, stored.result)
  const waitingFor = result ? [] : yield* itemsOf(store, id)
  const question = openQuestionOf({ waitingFor })
  const running = question ? TaskState.TASK_STATE_INPUT_REQUIRED : TaskState.TASK_STATE_WORKING
  const state = !result || result.status === "running" ? running : FINAL_STATES[result.status]
  const note = waitingFor.length > 0 ? whileWaiting(yield* source.current, waitingFor) : result?.error
  const noteId = `${id}-${(question ?? waitingFor.at(-1))?.id ?? "end"}`

  const key = ownName(caller, submission.idempotencyKey ?? "")
  const questions = historyLength > 0 ? yield* answeredQuestions(store, id) : []
  const history = [
    said("ROLE_USER", key.startsWith(KEY_START) ? key.slice(KEY_START.length) : id, submission.message),
    ...questions.flatMap((asked, index) => [
      said("ROLE_AGENT", `${id}-question-${index + 1}`, asked.question),
      said("ROLE_USER", `${id}-answer-${index + 1}`, asked.answer),
    ]),
  ]

  const warnings = result ? shortfallsOf(result) : []
  const postscript = warnings.length > 0 ? `\n\n${asWarnings(warnings)}` : ""
  const task: StoredTask = {
    id,
    contextId,
    status: { state, message: note === undefined ? undefined : said("ROLE_AGENT", noteId, note), timestamp: undefined },
    artifacts: result?.status === "answered" ? [answerArtifact(result.answer + postscript)] : [],
    history: historyLength > 0 ? history.slice(-historyLength) : [],
    metadata: result && { status: result.status, usage: result.usage, ...(postscript && { warnings }) },
  }
  return task
})

export const findTask = (backend: Backend, id: string, historyLength?: number) =>
  backend.own.find(id).pipe(
    Effect.mapError((error) =>
      error._tag === "ApiError" && error.status === 404
        ? new TaskNotFoundError(`there is no task ${quoted(id)}`)
        : error,
    ),
    Effect.flatMap((stored) => taskOf(backend, stored, historyLength)),
  )
