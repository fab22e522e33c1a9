import { type Invalid, quoted } from "@village/core/problems/problem"
import { storedName } from "@village/core/requests/caller-names"
import { conversationExists } from "@village/store/journal/conversations"
import {
  type Deleting,
  finishingAtOnce,
  forgetAsOwner,
  forgetCustomer,
  removeConversation,
} from "@village/village/deletion/deletion"
import * as Effect from "effect/Effect"
import * as HttpApiEndpoint from "effect/http-api/HttpApiEndpoint"
import * as OpenApi from "effect/http-api/OpenApi"
import * as Schema from "effect/Schema"
import type { Daemon } from "../daemon/daemon.ts"
import { ownRequests } from "../daemon/own-requests.ts"
import { ApiError, notFound } from "../http/api-error.ts"
import { forCallers, json, routes } from "./group.ts"

const Forgotten = Schema.Struct({
  customer: Schema.String,
  conversations: Schema.Int,
  requests: Schema.Int,
  memories: Schema.Int,
  cases: Schema.Int,
  namesakes: Schema.optionalKey(Schema.Array(Schema.String)).annotateKey({
    description: "For the owner: callers' customers of the same name, who are kept",
  }),
}).annotate({ identifier: "Forgotten" })

const customer = HttpApiEndpoint.delete("customer", "/v1/customers/:id", {
  params: { id: Schema.String },
  success: Forgotten,
}).annotate(OpenApi.Summary, "Cancel a customer's requests, and erase all that is held of them")

const conversation = HttpApiEndpoint.delete("conversation", "/v1/conversations/:name", {
  params: { name: Schema.String },
  success: Schema.Struct({ conversation: Schema.String }),
}).annotate(OpenApi.Summary, "Erase a conversation and its requests. It is refused while one of them is at work.")

function deletingBy(caller: string | undefined, { village, erasing }: Daemon): Deleting {
  const { source, store, models, cancel } = village
  const { dir } = source.first
  return { dir, store, models, cancel, finish: caller === undefined ? finishingAtOnce(dir, store) : erasing.finish }
}

const conflict = ({ message }: Invalid): ApiError => new ApiError({ status: 409, code: "conflict", message })

/** A deletion is seen through even if whoever asked for it hangs up. */
export const deletionRoutes = routes(forCallers("deletion", customer, conversation), (handlers, daemon) =>
  handlers.handleAll({
    customer: Effect.fnUntraced(function* ({ params: { id } }) {
      const { caller } = yield* ownRequests(daemon)
      const village = deletingBy(caller, daemon)
      const forgetting =
        caller === undefined ? forgetAsOwner(village, id) : forgetCustomer(village, storedName(caller, id))
      const forgotten = yield* Effect.catchTag(forgetting, "Invalid", conflict)
      if (!forgotten) return yield* notFound(`there is no customer ${quoted(id)}`)
      return json(caller === undefined ? forgotten : { ...forgotten, customer: id })
    }, Effect.uninterruptible),
    conversation: Effect.fnUntraced(function* ({ params: { name } }) {
      const { caller } = yield* ownRequests(daemon)
      const village = deletingBy(caller, daemon)
      const stored = storedName(caller, name)
      if (!(yield* conversationExists(village.store, stored)))
        return yield* notFound(`there is no conversation ${quoted(name)}`)
      yield* Effect.catchTag(removeConversation(village, stored), "Invalid", conflict)
      return json({ conversation: name })
    }, Effect.uninterruptible),
  }),
)
