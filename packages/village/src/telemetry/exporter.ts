import type { EventRecord } from "@village/core/events/event"
import { traceOf } from "@village/core/trace/trace"
import type { Workspace } from "@village/core/workspace/workspace"
import { POLL_MS } from "@village/runtime/state/background"
import type { Store } from "@village/store/journal/journal"
import { findRequest, type StoredRequest } from "@village/store/journal/requests"
import { readEvents } from "@village/store/journal/steps"
import type { WorkspaceSource } from "@village/workspace/source"
import * as Effect from "effect/Effect"
import * as FiberSet from "effect/FiberSet"
import { constVoid } from "effect/Function"
import * as Headers from "effect/http/Headers"
import * as HttpTraceContext from "effect/http/HttpTraceContext"
import * as Option from "effect/Option"
import * as Result from "effect/Result"
import * as Schedule from "effect/Schedule"
import type * as Scope from "effect/Scope"
import type * as Tracer from "effect/Tracer"
import { exportSettings } from "./settings.ts"
import { exportSpans } from "./spans.ts"
import { openTracer } from "./tracer.ts"

/**
 * Gives the subscriber that exports each request once it has ended, with the part from before any restart.
 * Nothing about telemetry stops the village: whatever goes wrong is a warning.
 */
export const openExporter = Effect.fnUntraced(function* (
  store: Store,
  source: WorkspaceSource,
  variables: ReadonlyMap<string, string>,
  warn: (message: string) => void,
): Effect.fn.Return<(record: EventRecord) => void, never, Scope.Scope> {
  const settings = exportSettings(variables, warn)
  if (!settings) return constVoid
  const tracer = yield* Effect.result(openTracer(settings, warn))
  if (Result.isFailure(tracer)) {
    warn(`no traces are exported: a certificate or key for the collector cannot be used (${tracer.failure}).`)
    return constVoid
  }
  const exports = yield* FiberSet.make()
  const run = yield* FiberSet.runtime(exports)<never>()
  yield* Effect.addFinalizer(() => FiberSet.awaitEmpty(exports))

  const exportRequest = Effect.fnUntraced(function* (request: string) {
    // In a cluster each conversation commits by itself, so this journal may be read before the end is in it.
    const trace = yield* Effect.repeat(Effect.map(readEvents(store, request), traceOf), {
      until: (read) => read?.end !== undefined,
      schedule: Schedule.spaced(POLL_MS),
      times: 50,
    })
    const stored = settings.joinsCallers ? yield* findRequest(store, request) : undefined
    if (trace) exportSpans(tracer.success, yield* source.current, trace, stored && callerOf(stored, source.first))
  })
  return ({ event, request }) => {
    if (event === "request end" && request !== undefined) run(Effect.ignore(exportRequest(request)))
  }
})

/** A daemon outlives whatever started it, so only a command's requests go under the process's own `TRACEPARENT`. */
function callerOf({ submission, origin }: StoredRequest, { env }: Workspace): Tracer.AnySpan | undefined {
  const traceparent = submission.traceparent ?? (origin === "direct" ? env.process.get("TRACEPARENT") : undefined)
  return Option.getOrUndefined(HttpTraceContext.w3c(Headers.fromInput({ traceparent })))
}
