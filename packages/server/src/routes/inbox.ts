import { Upload } from "@village/core/chat/attachment"
import { quoted } from "@village/core/problems/problem"
import { type InboxItem, InboxPage, type SettleError } from "@village/core/requests/inbox"
import * as Effect from "effect/Effect"
import * as HttpApiEndpoint from "effect/http-api/HttpApiEndpoint"
import * as OpenApi from "effect/http-api/OpenApi"
import * as Schema from "effect/Schema"
import { ApiError, badField, forbidden, notFound } from "../http/api-error.ts"
import { TokenHolder } from "../http/token-holders.ts"
import { WholeItem } from "../views/bodies.ts"
import { readAttachments, readWholeItem } from "../views/inbox.ts"
import { forPeople, json, routes } from "./group.ts"

const params = { id: Schema.String }
const described = <S extends Schema.Top>(schema: S, description: string) =>
  Schema.optionalKey(schema).annotateKey({ description })

const list = HttpApiEndpoint.get("list", "/v1/inbox", {
  query: {
    to: described(Schema.String, "Only the items of this person, or of `user`"),
    after: described(Schema.String, "The `next` of the page before"),
    limit: described(Schema.Int.check(Schema.isBetween({ minimum: 1, maximum: 1000 })), "100 by default"),
  },
  success: InboxPage,
}).annotate(OpenApi.Summary, "What waits for people, oldest first")

const show = HttpApiEndpoint.get("show", "/v1/inbox/:id", { params, success: WholeItem }).annotate(
  OpenApi.Summary,
  "One item, with why it came and its conversation",
)

const attachments = HttpApiEndpoint.get("attachments", "/v1/inbox/:id/attachments", {
  params,
  success: Schema.Struct({ attachments: Schema.Array(Upload) }),
}).annotate(OpenApi.Summary, "The files that came with an item")

/** Other keys are let through, since the error for a wrong shape says what this very item takes. */
const Settlement = Schema.StructWithRest(
  Schema.Struct({
    answer: described(Schema.String, "The answer. Give only one of the keys."),
    to: described(Schema.String, "The member to forward a message to"),
    accept: described(Schema.Boolean, "In `then`: passes the answer on as it is"),
    answers: described(Schema.Unknown, "For a label or an audit: an object with each question's answer, by its name"),
  }),
  [Schema.Record(Schema.String, Schema.Unknown)],
)

const settle = HttpApiEndpoint.post("settle", "/v1/inbox/:id", {
  params,
  payload: Settlement,
  success: Schema.Struct({ id: Schema.String, request: Schema.String }),
}).annotate(OpenApi.Summary, "Answer, forward, accept or label an item. Its request then goes on.")

const noItem = (id: string): ApiError => notFound(`there is no item ${quoted(id)} in the inbox`)

function apiErrorOf({ reason, message }: SettleError): ApiError {
  switch (reason) {
    case "unknown_item":
      return notFound(message)
    case "already_settled":
      return new ApiError({ status: 409, code: reason, message })
    case "wrong_shape":
    case "stuck":
      return new ApiError({ status: 400, code: "invalid", message })
    default:
      return badField("to", message)
  }
}

/** The person whose items are all that the call may reach. The owner reaches everybody's. */
const person = TokenHolder.useSync((holder) => (holder.kind === "owner" ? undefined : holder.id))

/** Another person's item is answered as one that does not exist. */
const ownItem = Effect.fnUntraced(function* <Item extends InboxItem>(id: string, item: Item | undefined) {
  const to = yield* person
  return item && item.to === (to ?? item.to) ? item : yield* noItem(id)
})

export const inboxRoutes = routes(forPeople("inbox", list, show, attachments, settle), (handlers, { village }) =>
  handlers.handleAll({
    list: Effect.fnUntraced(function* ({ query }) {
      const to = (yield* person) ?? query.to
      if (to !== (query.to ?? to)) return yield* forbidden(`this token reads only the inbox of \`${to}\``, "to")
      return json(yield* village.inbox({ ...query, to }))
    }),
    show: Effect.fnUntraced(function* ({ params: { id } }) {
      const item = yield* ownItem(id, yield* readWholeItem(village.store, id))
      if (item.isOpen || (yield* person) === undefined) return json(item)
      // What is said after an item has been settled is no longer the person's business.
      return json({ ...item, thread: item.thread.filter(({ request }) => request <= item.request) })
    }),
    attachments: Effect.fnUntraced(function* ({ params: { id } }) {
      const item = yield* ownItem(id, yield* village.item(id))
      return { attachments: yield* readAttachments(village.store, item) }
    }),
    settle: Effect.fnUntraced(function* ({ params: { id }, payload }) {
      if ((yield* person) !== undefined) yield* ownItem(id, yield* village.item(id))
      const { request } = yield* Effect.catchTag(village.settle(id, payload), "SettleError", apiErrorOf)
      return { id, request }
    }),
  }),
)
