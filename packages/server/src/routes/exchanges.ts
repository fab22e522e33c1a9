import { quoted } from "@village/core/problems/problem"
import * as Effect from "effect/Effect"
import * as HttpApiEndpoint from "effect/http-api/HttpApiEndpoint"
import * as OpenApi from "effect/http-api/OpenApi"
import * as Schema from "effect/Schema"
import * as Struct from "effect/Struct"
import { ownRequests } from "../daemon/own-requests.ts"
import { ApiError } from "../http/api-error.ts"
import { Exchange } from "../views/bodies.ts"
import { readExchange } from "../views/exchange.ts"
import { readAttachments } from "../views/inbox.ts"
import { forOwner, routes, uncached } from "./group.ts"
import { acknowledge, Acknowledged, keyed } from "./requests.ts"

const params = { id: Schema.String }

const exchange = HttpApiEndpoint.get("exchange", "/v1/requests/:id/exchange", { params, success: Exchange }).annotate(
  OpenApi.Summary,
  "A request as its conversation shows it",
)

const retry = HttpApiEndpoint.post("retry", "/v1/requests/:id/retry", {
  params,
  headers: keyed,
  success: Acknowledged,
}).annotate(OpenApi.Summary, "Send a request that has ended again, as its conversation's next, attended and streamed")

/** What belonged to the first sending, or to the client that made it. */
const NOT_REPEATED = ["files", "earlier", "answers", "echo", "endsOnQuestion", "traceparent"] as const

export const exchangeRoutes = routes(forOwner("exchanges", exchange, retry), (handlers, daemon) => {
  const { store } = daemon.village
  return handlers.handleAll({
    exchange: Effect.fnUntraced(function* ({ params: { id } }) {
      const own = yield* ownRequests(daemon)
      return uncached(yield* readExchange(store, yield* own.find(id), yield* own.status(id)))
    }),
    retry: Effect.fnUntraced(function* ({ params: { id }, headers }) {
      const own = yield* ownRequests(daemon)
      const { conversation, submission, result } = yield* own.find(id)
      if (!result) {
        const message = `the request ${quoted(id)} has not ended. Cancel it first.`
        return yield* new ApiError({ status: 409, code: "still_running", message })
      }
      const { request } = yield* own.submitStreamed({
        ...Struct.omit(submission, NOT_REPEATED),
        conversation,
        attachments: submission.files && (yield* readAttachments(store, { attachments: submission.files })),
        attended: true,
        standalone: true,
        idempotencyKey: headers["idempotency-key"],
      })
      return acknowledge({ request })
    }),
  })
})
