import { JudgeWeek } from "@village/core/stats/judge-week"
import { TIME_FORMS, timeOf } from "@village/core/time/since"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as HttpApiEndpoint from "effect/http-api/HttpApiEndpoint"
import * as OpenApi from "effect/http-api/OpenApi"
import * as Schema from "effect/Schema"
import { badField } from "../http/api-error.ts"
import { readStats } from "../views/stats.ts"
import { forOwner, routes, uncached } from "./group.ts"

const Stats = Schema.StructWithRest(Schema.Struct({ weeks: Schema.optionalKey(Schema.Array(JudgeWeek)) }), [
  Schema.Record(Schema.String, Schema.Unknown),
])

const stats = HttpApiEndpoint.get("read", "/v1/stats", {
  query: { since: Schema.optionalKey(Schema.String).annotateKey({ description: `Only from then on: ${TIME_FORMS}` }) },
  success: Stats,
}).annotate(OpenApi.Summary, "What `village stats --json` prints: spend, timings, and each judge's weeks")

export const statsRoutes = routes(forOwner("stats", stats), (handlers, { village: { store } }) =>
  handlers.handleAll({
    read: Effect.fnUntraced(function* ({ query }) {
      const since = query.since === undefined ? 0 : timeOf(query.since, yield* Clock.currentTimeMillis)
      if (since === undefined) return yield* badField("since", `\`since\` must be ${TIME_FORMS}`)
      return uncached({ ...(yield* readStats(store, since)) })
    }),
  }),
)
