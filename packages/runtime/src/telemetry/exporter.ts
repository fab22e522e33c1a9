import type { EventRecord } from "@village/core/events/event"
import { traceOf } from "@village/core/trace/trace"
import * as ConfigProvider from "effect/ConfigProvider"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as FiberSet from "effect/FiberSet"
import * as FetchHttpClient from "effect/http/FetchHttpClient"
import * as Layer from "effect/Layer"
import * as OtlpSerialization from "effect/observability/OtlpSerialization"
import * as OtlpTracer from "effect/observability/OtlpTracer"
import * as Schedule from "effect/Schedule"
import type * as Scope from "effect/Scope"
import * as Tracer from "effect/Tracer"
import type { Journal } from "../journal/journal.ts"
import { readEvents } from "../journal/steps.ts"
import { POLL_MS } from "../requests/running.ts"
import type { WorkspaceSource } from "../workspace/source.ts"
import { exportSpans } from "./spans.ts"

/** Gives the subscriber that exports each request once it has ended, whole even if it was resumed on the way. */
export const openExporter = Effect.fnUntraced(function* (
  journal: Journal,
  source: WorkspaceSource,
  variables: ReadonlyMap<string, string>,
): Effect.fn.Return<(record: EventRecord) => void, never, Scope.Scope> {
  const env: Record<string, string> = {
    OTEL_TRACES_EXPORTER: "otlp",
    OTEL_SERVICE_NAME: "village",
    ...Object.fromEntries(variables),
  }
  const protobuf = (env.OTEL_EXPORTER_OTLP_TRACES_PROTOCOL ?? env.OTEL_EXPORTER_OTLP_PROTOCOL) === "http/protobuf"
  const services = yield* OtlpTracer.layerFromConfig().pipe(
    Layer.provide([
      FetchHttpClient.layer,
      protobuf ? OtlpSerialization.layerProtobuf : OtlpSerialization.layerJson,
      ConfigProvider.layer(ConfigProvider.fromEnv({ env })),
    ]),
    Layer.build,
  )
  const tracer = Context.get(services, Tracer.Tracer)
  const exports = yield* FiberSet.make()
  const run = yield* FiberSet.runtime(exports)<never>()
  yield* Effect.addFinalizer(() => FiberSet.awaitEmpty(exports))

  const exportRequest = Effect.fnUntraced(function* (request: string) {
    // In a cluster each conversation commits by itself, so this journal may be read before the end is in it.
    const trace = yield* Effect.repeat(Effect.map(readEvents(journal, request), traceOf), {
      until: (read) => read?.end !== undefined,
      schedule: Schedule.spaced(POLL_MS),
      times: 50,
    })
    if (trace) exportSpans(tracer, yield* source.current, trace)
  })
  return ({ event, request }) => {
    if (event === "request end" && request !== undefined) run(Effect.ignore(exportRequest(request)))
  }
})
