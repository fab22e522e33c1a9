// The package's main export: the runtime that the command uses, behind promises.
import * as path from "node:path"
import { invalid } from "@village/core/problems/problem"
import { Submission } from "@village/core/requests/submission"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Result from "effect/Result"
import * as Schema from "effect/Schema"
import * as Scope from "effect/Scope"
import { openRuntime } from "../composition/open.ts"
import type { Attendant } from "../requests/attendant.ts"
import { ownTool } from "./own-tool.ts"
import type { OpenVillage, OwnTool, RunOptions, VillageOptions } from "./types.ts"

export type { EventRecord } from "@village/core/events/event"
export { Invalid } from "@village/core/problems/problem"
export type { RequestResult } from "@village/core/requests/result"
export { villageLayer } from "../composition/open.ts"
export { Village } from "../requests/village.ts"
export type { OpenVillage, OwnTool, RunOptions, TextEvent, VillageOptions } from "./types.ts"

const decodeSubmission = Schema.decodeUnknownResult(Submission)

/** What a listener throws becomes a process warning, and does not disturb the request that it watches. */
const guarded =
  <A>(listener: (value: A) => void) =>
  (value: A): void => {
    try {
      listener(value)
    } catch (error) {
      process.emitWarning(error instanceof Error ? error : String(error))
    }
  }

function attendantOf({ onEvent, onAnswer, stream, approve, signal }: RunOptions): Attendant {
  const tell = onEvent && guarded(onEvent)
  return {
    signal,
    onAnswer: onAnswer && guarded(onAnswer),
    onEvent: tell,
    onText: stream ? ({ agent, text }) => (tell?.({ event: "text", agent, text }), tell !== undefined) : undefined,
    approve: approve && ((request) => Effect.promise(async () => approve(request))),
  }
}

/** Opens the village in `dir`. Edits to its files apply to the next request. */
export async function openVillage<Tools>(dir: string, { tools }: VillageOptions<Tools> = {}): Promise<OpenVillage> {
  const own = Object.entries<OwnTool<unknown>>(tools ?? {}).map(([name, tool]) => ownTool(name, tool))
  const scope = Scope.makeUnsafe()
  const opening = Scope.provide(openRuntime(dir, { watch: true, tools: own }), scope)
  const village = await Effect.runPromise(Effect.onError(opening, () => Scope.close(scope, Exit.void)))
  let closed: Promise<void> | undefined
  const close = (): Promise<void> => (closed ??= Effect.runPromise(Scope.close(scope, Exit.void)))
  const whileOpen = <A, E>(effect: Effect.Effect<A, E>): Promise<A> =>
    closed
      ? Promise.reject(invalid("the village is closed", "Open it again with openVillage."))
      : Effect.runPromise(effect)

  return {
    run(message, options = {}) {
      const submission = decodeSubmission({
        ...options,
        message,
        workDir: options.workDir && path.resolve(options.workDir),
      })
      if (Result.isFailure(submission)) return Promise.reject(invalid(`run: ${submission.failure.message}`))
      return whileOpen(village.run(submission.success, attendantOf(options)))
    },
    resume: (options = {}) =>
      whileOpen(
        Effect.flatMap(village.resume(attendantOf(options)), (all) => Effect.forEach(all, ({ result }) => result)),
      ),
    close,
    [Symbol.asyncDispose]: close,
  }
}
