import { targetsOf } from "@village/core/workspace/callers"
import * as Effect from "effect/Effect"
import * as HttpApiEndpoint from "effect/http-api/HttpApiEndpoint"
import * as OpenApi from "effect/http-api/OpenApi"
import { TokenHolder } from "../http/token-holders.ts"
import { Me } from "../views/bodies.ts"
import { forEveryToken, routes, uncached } from "./group.ts"

const me = HttpApiEndpoint.get("me", "/v1/me", { success: Me }).annotate(OpenApi.Summary, "Whose token this is")

export const meRoutes = routes(forEveryToken("me", me), (handlers, { village }) =>
  handlers.handleAll({
    me: Effect.fnUntraced(function* () {
      const holder = yield* TokenHolder
      const workspace = yield* village.source.current
      const { language } = workspace.world
      if (holder.kind === "owner") return uncached({ kind: "owner", language })
      const { id } = holder
      if (holder.kind === "caller") return uncached({ kind: "caller", id, to: targetsOf(workspace, id), language })
      return uncached({ kind: "person", id, name: workspace.people.get(id)?.name ?? id, language })
    }),
  }),
)
