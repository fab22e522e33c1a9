import { quoted } from "@village/core/problems/problem"
import { RequestResult } from "@village/core/requests/result"
import { Submission } from "@village/core/requests/submission"
import * as Effect from "effect/Effect"
import * as HttpApi from "effect/http-api/HttpApi"
import * as HttpApiEndpoint from "effect/http-api/HttpApiEndpoint"
import * as HttpServerResponse from "effect/http/HttpServerResponse"
import * as Schema from "effect/Schema"
import { findRequest } from "@village/store/journal/requests"
import { follow } from "../daemon/follow.ts"
import { EventStream, eventStream } from "../http/event-stream.ts"
import { badField, notFound, type ApiError } from "../http/api-error.ts"
import { route, type Routes } from "./route.ts"

const { message, to, conversation, timeoutSecs, budget, maxCost, schema, requireComplete, attended } = Submission.fields
const option = (description: string) => Schema.optional(Schema.Boolean.annotate({ description }))

/** Only what cannot widen the workspace's own limits, and so no `workDir`. */
const NewRequest = Schema.Struct({
  message,
  to,
  conversation,
  timeoutSecs,
  budget,
  maxCost,
  schema,
  requireComplete,
  attended,
  wait: option("Answer with the result, once the request has ended"),
  stream: option("Add the text, as it is written, to the request's events"),
}).annotate({ identifier: "NewRequest" })

const Result = RequestResult.annotate({ identifier: "RequestResult" })
const Acknowledged = Schema.Struct({ request: Schema.String }).annotate({ httpApiStatus: 202 })
const params = { id: Schema.String }

const noRequest = (id: string): ApiError => notFound(`there is no request ${quoted(id)}`)

/** Written as it is, and not through its schema, which would put `null` for what `run --json` leaves out. */
const show = (id: string, result: RequestResult | undefined) =>
  result ? Effect.succeed(HttpServerResponse.jsonUnsafe(result)) : Effect.fail(noRequest(id))

const submit = route(
  "Send a request",
  HttpApiEndpoint.post("submit", "/v1/requests", {
    headers: { "idempotency-key": Schema.optionalKey(Schema.NonEmptyString.check(Schema.isMaxLength(255))) },
    payload: NewRequest,
    success: [Result, Acknowledged],
  }).annotate(HttpApi.PayloadParseOptions, { onExcessProperty: "error", reportInput: true }),
  Effect.fnUntraced(function* ({ headers, payload: { wait, stream, ...asked } }, { village, intake, liveText }) {
    if (asked.budget !== undefined) {
      const { tokenBudget } = (yield* village.source.current).world
      if (asked.budget > tokenBudget)
        return yield* badField(
          "budget",
          `\`budget\` can lower the village's tokenBudget of ${tokenBudget}, not raise it`,
        )
    }
    const submission = { ...asked, idempotencyKey: headers["idempotency-key"] }
    const accepted = yield* intake.submit(submission, stream ? liveText.requester() : undefined)
    const { request } = accepted
    // A caller who outwaits the daemon gets the id, by which to ask the next one.
    const ended = wait ? yield* intake.outcome(accepted) : undefined
    return ended
      ? yield* show(request, ended)
      : HttpServerResponse.jsonUnsafe({ request }, { status: 202, headers: { location: `/v1/requests/${request}` } })
  }),
)

const status = route(
  "A request as it stands",
  HttpApiEndpoint.get("status", "/v1/requests/:id", { params, success: Result }),
  ({ params: { id } }, { village }) => Effect.flatMap(village.status(id), (result) => show(id, result)),
)

const cancel = route(
  "Cancel a request. One that has ended keeps its result.",
  HttpApiEndpoint.post("cancel", "/v1/requests/:id/cancel", { params, success: Result }),
  ({ params: { id } }, { village }) =>
    Effect.flatMap(Effect.uninterruptible(village.cancel(id)), (result) => show(id, result)),
)

const events = route(
  "The events of a request's whole tree, until it ends",
  HttpApiEndpoint.get("events", "/v1/requests/:id/events", {
    params,
    headers: {
      "last-event-id": Schema.optionalKey(
        Schema.String.check(Schema.isPattern(/^\d{0,9}$/, { expected: "the id of an event" })),
      ),
    },
    success: EventStream,
  }),
  Effect.fnUntraced(function* ({ params: { id }, headers }, daemon) {
    const stored = yield* findRequest(daemon.village.store, id)
    if (!stored) return yield* noRequest(id)
    return eventStream(yield* follow(daemon, stored, Number(headers["last-event-id"] ?? 0)))
  }),
)

export const requestRoutes: Routes = { name: "requests", routes: [submit, status, events, cancel] }
