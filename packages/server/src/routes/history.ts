import { quoted } from "@village/core/problems/problem"
import { diffOfRequest } from "@village/runtime/requests/changes"
import type { Store } from "@village/store/journal/journal"
import { findRequest, listRequests, type StoredRequest } from "@village/store/journal/requests"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as HttpApiEndpoint from "effect/http-api/HttpApiEndpoint"
import * as OpenApi from "effect/http-api/OpenApi"
import * as Schema from "effect/Schema"
import { notFound } from "../http/api-error.ts"
import { RequestSummary, Timeline } from "../views/bodies.ts"
import { readTimeline } from "../views/timeline.ts"
import { forOwner, routes, uncached } from "./group.ts"

const PAGE = 30
const SHOWN_CHARS = 2000

const summaryOf = ({ id, conversation, created, submission: { to, message }, result }: StoredRequest) => ({
  request: id,
  conversation,
  created,
  to,
  message: message.length > SHOWN_CHARS ? `${message.slice(0, SHOWN_CHARS).toWellFormed()}…` : message,
  status: result?.status ?? ("running" as const),
  returned: result?.returned,
  usage: result?.usage,
})

const mustFind = Effect.fnUntraced(function* (store: Store, id: string) {
  return (yield* findRequest(store, id)) ?? (yield* notFound(`there is no request ${quoted(id)}`))
})

const list = HttpApiEndpoint.get("list", "/v1/requests", {
  query: { before: Schema.optionalKey(Schema.String), conversation: Schema.optionalKey(Schema.String) },
  success: Schema.Struct({ requests: Schema.Array(RequestSummary), next: Schema.optionalKey(Schema.String) }),
}).annotate(
  OpenApi.Summary,
  `Requests, newest first and ${PAGE} at a time. Give \`next\` as \`before\` for older ones.`,
)

const timeline = HttpApiEndpoint.get("timeline", "/v1/requests/:id/timeline", {
  params: { id: Schema.String },
  success: Timeline,
}).annotate(OpenApi.Summary, "A request as the rows of `village trace --text`, as far as it has got")

const diff = HttpApiEndpoint.get("diff", "/v1/requests/:id/diff", {
  params: { id: Schema.String },
  success: Schema.Struct({ request: Schema.String, diff: Schema.String }),
}).annotate(OpenApi.Summary, "What a request has changed in its work folder, as `village diff` shows it")

export const historyRoutes = routes(
  forOwner("history", list, timeline, diff),
  (handlers, { village: { store, snapshots } }) =>
    handlers.handleAll({
      list: Effect.fnUntraced(function* ({ query: { before, conversation } }) {
        const found = yield* listRequests(store, PAGE + 1, { before, conversation })
        return uncached({ requests: found.slice(0, PAGE).map(summaryOf), next: found[PAGE] && found[PAGE - 1]?.id })
      }),
      timeline: Effect.fnUntraced(function* ({ params: { id } }) {
        const stored = yield* mustFind(store, id)
        const rows = yield* readTimeline(store, stored, true)
        return uncached({ ...summaryOf(stored), now: yield* Clock.currentTimeMillis, rows })
      }),
      diff: Effect.fnUntraced(function* ({ params: { id } }) {
        return uncached({ request: id, diff: yield* diffOfRequest(snapshots, yield* mustFind(store, id)) })
      }),
    }),
)
