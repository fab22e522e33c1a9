// The console's own files. They hold nothing of any village, and a browser cannot send a token for them.
import { readFile } from "node:fs/promises"
import path from "node:path"
import { quoted } from "@village/core/problems/problem"
import * as Effect from "effect/Effect"
import * as HttpApiEndpoint from "effect/http-api/HttpApiEndpoint"
import * as OpenApi from "effect/http-api/OpenApi"
import * as HttpServerResponse from "effect/http/HttpServerResponse"
import * as Schema from "effect/Schema"
import { notFound, type ApiError } from "../http/api-error.ts"
import { forAnyone, routes } from "./group.ts"

const TYPES = new Map([
  ["html", "text/html; charset=utf-8"],
  ["js", "text/javascript; charset=utf-8"],
  ["css", "text/css; charset=utf-8"],
  ["svg", "image/svg+xml"],
])

const headers = {
  "content-security-policy": [
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    // With this the browser refuses to turn any string into markup.
    "require-trusted-types-for 'script'",
  ].join("; "),
  "referrer-policy": "no-referrer",
  "x-content-type-options": "nosniff",
  "cache-control": "no-cache",
}

function serveFile(name: string): Effect.Effect<HttpServerResponse.HttpServerResponse, ApiError> {
  const missing = (): ApiError => notFound(`the console has no file ${quoted(name)}`)
  const contentType = TYPES.get(/^[\w-]+\.(\w+)$/.exec(name)?.[1] ?? "")
  if (!contentType) return Effect.fail(missing())
  // The bundle puts the page beside the daemon's own code.
  return Effect.tryPromise({
    try: () => readFile(path.join(import.meta.dirname, "console", name)),
    catch: missing,
  }).pipe(Effect.map((bytes) => HttpServerResponse.uint8Array(bytes, { contentType, headers })))
}

const page = HttpApiEndpoint.get("page", "/").annotate(OpenApi.Exclude, true).annotate(OpenApi.Summary, "The console")

const file = HttpApiEndpoint.get("file", "/console/:name", { params: { name: Schema.String } })
  .annotate(OpenApi.Exclude, true)
  .annotate(OpenApi.Summary, "A file of the console")

export const consoleRoutes = routes(forAnyone("console", page, file), (handlers) =>
  handlers.handleAll({
    page: () => serveFile("index.html"),
    file: ({ params }) => serveFile(params.name),
  }),
)
