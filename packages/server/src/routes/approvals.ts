import { quoted } from "@village/core/problems/problem"
import { linesOf } from "@village/core/requests/approval-lines"
import { listApprovals, settleApproval } from "@village/store/journal/approvals"
import { listWaitingApprovals } from "@village/store/journal/waits"
import * as Effect from "effect/Effect"
import * as HttpApiEndpoint from "effect/http-api/HttpApiEndpoint"
import * as OpenApi from "effect/http-api/OpenApi"
import * as Schema from "effect/Schema"
import { notFound } from "../http/api-error.ts"
import { Approval } from "../views/bodies.ts"
import { forOwner, routes } from "./group.ts"

const Answer = Schema.Literals(["once", "always", "no"])

const list = HttpApiEndpoint.get("list", "/v1/approvals", {
  query: {
    request: Schema.optionalKey(Schema.String),
    last: Schema.optionalKey(Schema.Int.check(Schema.isGreaterThan(0))).annotateKey({
      description: "Of those that are waiting, only this many of the newest",
    }),
  },
  success: Schema.Array(Approval),
}).annotate(OpenApi.Summary, "What awaits a person's approval, and what has been allowed")

const answer = HttpApiEndpoint.post("answer", "/v1/approvals/:id", {
  params: { id: Schema.String },
  payload: Schema.Struct({ answer: Answer }),
  success: Schema.Struct({ id: Schema.String, answer: Answer }),
}).annotate(OpenApi.Summary, "Answer an approval. `no` also takes back what was allowed.")

export const approvalRoutes = routes(forOwner("approvals", list, answer), (handlers, { village }) =>
  handlers.handleAll({
    list: Effect.fnUntraced(function* ({ query }) {
      const waiting = yield* listWaitingApprovals(village.store, query)
      const rest = (yield* listApprovals(village.store)).filter(({ request }) => request === (query.request ?? request))
      return [...waiting, ...rest].map((approval) => ({ ...approval, lines: linesOf(approval) }))
    }),
    answer: Effect.fnUntraced(function* ({ params: { id }, payload: { answer } }) {
      if (yield* village.answer(id, answer)) return { id, answer }
      const [match, another] = (yield* listApprovals(village.store)).filter((approval) => approval.id === id)
      if (!match || another) return yield* notFound(`there is no approval ${quoted(id)}, or it has been answered`)
      yield* settleApproval(village.store, match, answer)
      return { id, answer }
    }),
  }),
)
