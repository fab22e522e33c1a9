// A group of endpoints with its handlers. The decoding, the handlers' types and /openapi.json all follow the endpoints.
import type { NonEmptyReadonlyArray } from "effect/Array"
import * as HttpApi from "effect/http-api/HttpApi"
import * as HttpApiBuilder from "effect/http-api/HttpApiBuilder"
import type * as HttpApiEndpoint from "effect/http-api/HttpApiEndpoint"
import * as HttpApiGroup from "effect/http-api/HttpApiGroup"
import * as OpenApi from "effect/http-api/OpenApi"
import * as HttpServerResponse from "effect/http/HttpServerResponse"
import type { Daemon } from "../daemon/daemon.ts"
import { Audience, Bearer } from "../http/access.ts"
import { ErrorResponses } from "../http/api-error.ts"
import type { TokenHolder } from "../http/token-holders.ts"

type Endpoints = NonEmptyReadonlyArray<HttpApiEndpoint.Constraint>

/** The API before any group is added. `reportInput` lets an error quote the value that was wrong. */
export const emptyApi = HttpApi.make("village").annotate(HttpApi.PayloadParseOptions, { reportInput: true })

/** A group that says who may call it. `routes` takes no other. */
interface Declared<Group> {
  readonly declared: Group
}

const groupOf = <const Name extends string, const All extends Endpoints>(name: Name, endpoints: All) =>
  HttpApiGroup.make(name)
    .add(...endpoints)
    .middleware(ErrorResponses)

/** Needs no token. Its handlers give nothing of the village away, or else verify each call themselves. */
export const forAnyone = <const Name extends string, const All extends Endpoints>(name: Name, ...endpoints: All) => ({
  declared: groupOf(name, endpoints),
})

const forHolders =
  (description: string, ...others: ReadonlyArray<TokenHolder["kind"]>) =>
  <const Name extends string, const All extends Endpoints>(name: Name, ...endpoints: All) => ({
    declared: groupOf(name, endpoints)
      .middleware(Bearer)
      .annotate(Audience, ["owner", ...others])
      .annotateEndpoints(OpenApi.Description, description),
  })

export const forOwner = forHolders("For the owner.")
/** Its handlers reach requests through `ownRequests`. */
export const forCallers = forHolders("For the owner and callers.", "caller")
export const forPeople = forHolders("For the owner and people.", "person")
export const forEveryToken = forHolders("For the owner, callers and people.", "caller", "person")

/**
 * Gives a group its handlers, and does not compile unless each endpoint has one that fits it. A handler's scope lasts
 * until its response has been sent, and a caller who hangs up interrupts it.
 */
export const routes = <Group extends HttpApiGroup.Constraint, Name extends HttpApiGroup.Identifier<Group>, Handled>(
  { declared: group }: Declared<Group & { readonly identifier: Name }>,
  handle: (
    handlers: HttpApiBuilder.Handlers.FromGroup<HttpApiGroup.WithIdentifier<Group, Name>>,
    daemon: Daemon,
  ) => HttpApiBuilder.Handlers.ValidateReturn<Handled>,
) => ({
  group,
  handlers: (daemon: Daemon) =>
    HttpApiBuilder.group<"village", Group, Name, Handled>(emptyApi.add<[Group]>(group), group.identifier, (handlers) =>
      handle(handlers, daemon),
    ),
})

/**
 * Writes a body as it is. Encoding it by its schema would refuse a key that is set to undefined, or put `null` there.
 * `Body` stays in the result's type so that the compiler still checks it against the endpoint.
 */
export const json = <const Body>(
  body: Body,
  options?: HttpServerResponse.Options.WithContentType,
): Body | HttpServerResponse.HttpServerResponse => HttpServerResponse.jsonUnsafe(body, options)

export const uncached = <const Body>(body: Body) => json(body, { headers: { "cache-control": "no-store" } })
