import { JournalError } from "@village/store/journal/database"
import * as Effect from "effect/Effect"
import * as HttpApiEndpoint from "effect/http-api/HttpApiEndpoint"
import * as HttpApiSchema from "effect/http-api/HttpApiSchema"
import * as OpenApi from "effect/http-api/OpenApi"
import * as Schema from "effect/Schema"
import { forAnyone, forOwner, routes } from "./group.ts"

const health = HttpApiEndpoint.get("health", "/healthz", {
  success: Schema.Struct({ status: Schema.Literal("ok") }),
}).annotate(OpenApi.Summary, "Whether the daemon takes requests")

const metrics = HttpApiEndpoint.get("metrics", "/metrics", {
  success: Schema.String.pipe(HttpApiSchema.asText({ contentType: "text/plain; version=0.0.4" })),
}).annotate(OpenApi.Summary, "Prometheus metrics")

export const healthRoutes = routes(forAnyone("health", health), (handlers, { intake, checkJournal }) =>
  handlers.handleAll({
    health: Effect.fnUntraced(function* () {
      yield* intake.ensureOpen
      // This route needs no token, so it names no path or host.
      const message = "the journal cannot be used. The daemon's standard error says why."
      yield* Effect.mapError(checkJournal, () => new JournalError({ message }))
      return { status: "ok" as const }
    }),
  }),
)

export const metricsRoutes = routes(forOwner("metrics", metrics), (handlers, daemon) =>
  handlers.handleAll({
    metrics: () => daemon.metrics,
  }),
)
