// A2A's operations. The SDK's own handler keeps running tasks in one process's memory, so this one takes its place.
import { AgentCard, type ListTasksRequest, type StreamResponse, TaskState } from "@a2a-js/sdk"
import { type A2AError, TaskNotCancelableError } from "@a2a-js/sdk/errors"
import type { A2ARequestHandler } from "@a2a-js/sdk/server"
import { storedName } from "@village/core/requests/caller-names"
import { countRequests, listRequests } from "@village/store/journal/requests"
import * as Effect from "effect/Effect"
import type { Headers } from "effect/http/Headers"
import type * as Scope from "effect/Scope"
import type { Failure } from "../http/api-error.ts"
import { cardOf } from "./card.ts"
import { malformed, noPush } from "./message.ts"
import { send, unsupported } from "./send.ts"
import { type Backend, findTask, hasEnded, taskOf } from "./task.ts"
import { followTask } from "./updates.ts"

/** Runs an effect for as long as the HTTP call lasts. */
export type Run = <A>(effect: Effect.Effect<A, Failure | A2AError, Scope.Scope>) => Promise<A>

const cancel = Effect.fnUntraced(function* (backend: Backend, id: string) {
  yield* findTask(backend, id, 0)
  const { status } = yield* backend.own.cancel(id)
  if (status === "cancelled" || status === "running") return yield* findTask(backend, id)
  return yield* Effect.fail(new TaskNotCancelableError(`the task ${id} has ended already`))
})

/** The newest first. */
const list = Effect.fnUntraced(function* (backend: Backend, request: ListTasksRequest) {
  const { contextId, status, statusTimestampAfter, pageSize = 50, pageToken, historyLength = 0 } = request
  if (status !== TaskState.TASK_STATE_UNSPECIFIED || statusTimestampAfter)
    return yield* unsupported("tasks can be listed by `contextId`, and not by their status")
  if (!(pageSize >= 1 && pageSize <= 100)) return yield* malformed("`pageSize` must be from 1 to 100")
  const { caller } = backend.own
  const { store } = backend.village
  const filter = { caller, conversation: contextId && storedName(caller, contextId) }
  const found = yield* listRequests(store, pageSize + 1, { ...filter, before: pageToken })
  const tasks = yield* Effect.forEach(found.slice(0, pageSize), (stored) => taskOf(backend, stored, historyLength))
  const nextPageToken = found.length > pageSize ? (tasks.at(-1)?.id ?? "") : ""
  return { tasks, nextPageToken, pageSize, totalSize: yield* countRequests(store, filter) }
})

export function requestHandler(backend: Backend, headers: Headers, run: Run): A2ARequestHandler {
  const { village, intake, own } = backend

  async function* updates(id: string, historyLength?: number): AsyncGenerator<StreamResponse, void, undefined> {
    const { first, next } = await run(followTask(backend, id, historyLength))
    yield { payload: { $case: "task", value: first } }
    for (;;) {
      const { events, last } = await run(next)
      yield* events
      if (last) return
    }
  }

  const refusePush = () => Promise.reject(noPush())

  return {
    getAgentCard: () => Promise.resolve(AgentCard.fromJSON(cardOf(headers))),
    getAuthenticatedExtendedAgentCard: async () => AgentCard.fromJSON(cardOf(headers, await run(own.members))),
    async sendMessage(request) {
      const { returnImmediately, historyLength } = request.configuration ?? {}
      const id = await run(send(backend, request, false))
      if (!returnImmediately) await run(intake.outcome(village.find(id)))
      return run(findTask(backend, id, historyLength))
    },
    async *sendMessageStream(request) {
      yield* updates(await run(send(backend, request, true)), request.configuration?.historyLength)
    },
    async *resubscribe({ id }) {
      if (hasEnded(await run(findTask(backend, id, 0))))
        await run(unsupported(`the task ${id} has ended. Get it instead.`))
      yield* updates(id)
    },
    getTask: ({ id, historyLength }) => run(findTask(backend, id, historyLength)),
    listTasks: (request) => run(list(backend, request)),
    cancelTask: ({ id }) => run(cancel(backend, id)),
    createTaskPushNotificationConfig: refusePush,
    getTaskPushNotificationConfig: refusePush,
    listTaskPushNotificationConfigs: refusePush,
    deleteTaskPushNotificationConfig: refusePush,
  }
}
