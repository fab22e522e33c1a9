import * as Effect from "effect/Effect"
import * as HttpApiEndpoint from "effect/http-api/HttpApiEndpoint"
import * as HttpApiSchema from "effect/http-api/HttpApiSchema"
import * as Schema from "effect/Schema"
import { JournalError } from "@village/store/journal/database"
import { route, type Routes } from "./route.ts"

const health = route(
  "Whether the daemon takes requests",
  HttpApiEndpoint.get("health", "/healthz", { success: Schema.Struct({ status: Schema.Literal("ok") }) }),
  Effect.fnUntraced(function* (_, { intake, checkJournal }) {
    yield* intake.ensureOpen
    // This route needs no token, so it names no path or host.
    const message = "the journal cannot be used. The daemon's standard error says why."
    yield* Effect.mapError(checkJournal, () => new JournalError({ message }))
    return { status: "ok" as const }
  }),
)

const metrics = route(
  "Prometheus metrics",
  HttpApiEndpoint.get("metrics", "/metrics", {
    success: Schema.String.pipe(HttpApiSchema.asText({ contentType: "text/plain; version=0.0.4" })),
  }),
  (_, daemon) => daemon.metrics,
)

export const healthRoutes: Routes = { name: "health", routes: [health], open: true }
export const metricsRoutes: Routes = { name: "metrics", routes: [metrics] }
