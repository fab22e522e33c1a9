// The work is done on a thread, which starts with the first write.
import { errorMessage } from "@village/core/problems/error-message"
import type { WorkerThread } from "@village/core/threads/worker-thread"
import type { Snapshots } from "@village/runtime/state/snapshots"
import { JournalError } from "@village/store/journal/database"
import { isDamage } from "@village/store/sqlite/failure"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type { Jobs, Order } from "./snapshots.worker.ts"

type ArgsOf<Name extends keyof Jobs> = Parameters<Jobs[Name]> extends [unknown, ...infer Args] ? Args : never
type OutputOf<Name extends keyof Jobs> = Awaited<ReturnType<Jobs[Name]>>

function failure(error: unknown): JournalError {
  const message = isDamage(error)
    ? `.village/snapshots.db is damaged (${errorMessage(error)}). Delete it to go on: only the undoing of earlier requests is lost`
    : `cannot take or restore a snapshot: ${errorMessage(error)}`
  return new JournalError({ message })
}

export const openSnapshots = Effect.fnUntraced(function* (
  workspaceDir: string,
): Effect.fn.Return<Snapshots, never, Scope.Scope> {
  let thread: Promise<WorkerThread<Order, unknown>> | undefined
  yield* Effect.addFinalizer(() => Effect.promise(async () => (await thread)?.close()))

  const job =
    <Name extends keyof Jobs>(name: Name) =>
    (request: string, ...args: ArgsOf<Name>): Effect.Effect<OutputOf<Name>, JournalError> =>
      Effect.tryPromise({
        async try(signal): Promise<OutputOf<Name>> {
          thread ??= import("@village/core/threads/worker-thread").then(({ workerThread }) =>
            workerThread({ name: "snapshots", beside: import.meta.url, native: true, restsWhenIdle: true }),
          )
          const output = await (await thread).run({ workspaceDir, request, name, args }, signal)
          return output as OutputOf<Name>
        },
        catch: failure,
      })

  return {
    begin: job("begin"),
    end: job("end"),
    endBackground: job("endBackground"),
    finish: job("finish"),
    changes: job("changes"),
    diff: job("diff"),
    contentId: job("contentId"),
    undo: job("undo"),
    has: job("has"),
    latest: job("latest")(""),
  }
})
