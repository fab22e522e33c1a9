// Lets a call through to its handler only if the route is for the holder of its token, and only while they hold it.
import { isDeepStrictEqual } from "node:util"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as HttpApiMiddleware from "effect/http-api/HttpApiMiddleware"
import * as HttpApiSecurity from "effect/http-api/HttpApiSecurity"
import * as HttpBody from "effect/http/HttpBody"
import * as HttpServerResponse from "effect/http/HttpServerResponse"
import * as Layer from "effect/Layer"
import * as Redacted from "effect/Redacted"
import * as Stream from "effect/Stream"
import { ApiError, errorBody, forbidden, responseTo } from "./api-error.ts"
import { frame } from "./event-stream.ts"
import { type Identify, TokenHolder } from "./token-holders.ts"
import { isPass } from "./token.ts"

/** The kinds of holder that a group of routes is for. */
export const Audience = Context.Reference<ReadonlyArray<TokenHolder["kind"]>>("village/Audience", {
  defaultValue: () => [],
})

export class Bearer extends HttpApiMiddleware.Service<Bearer, { provides: TokenHolder }>()("village/Bearer", {
  security: { bearer: HttpApiSecurity.bearer },
}) {}

const UNAUTHORIZED = new ApiError({
  status: 401,
  code: "invalid_api_key",
  message:
    "the token is missing or wrong. Send `Authorization: Bearer TOKEN`, from VILLAGE_TOKEN, .village/token or your `tokenEnv`.",
  headers: { "www-authenticate": "Bearer" },
})

/** How often a call that has nothing to send is checked for a token that has been taken back, or a pass that has expired. */
const RECHECK_MS = 500

type Response = HttpServerResponse.HttpServerResponse

/** Nothing goes out once `isHeld` is false: a call that waits gets a 401, and a stream ends with that error. */
function whileHeld<E, R>(isHeld: Effect.Effect<boolean>, handler: Effect.Effect<Response, E, R>) {
  const ensureHeld = Effect.flatMap(isHeld, (held) => (held ? Effect.void : UNAUTHORIZED))
  const takenBack = Effect.forever(Effect.delay(ensureHeld, RECHECK_MS))

  function guarded(response: Response): Response {
    const { body } = response
    if (body._tag !== "Stream") return response
    const stream = body.stream.pipe(
      Stream.tap(() => ensureHeld),
      Stream.interruptWhen(takenBack),
      Stream.catchIf(
        (error) => error === UNAUTHORIZED,
        () => Stream.succeed(Buffer.from(frame(errorBody(UNAUTHORIZED), "error"))),
      ),
    )
    return HttpServerResponse.setBody(response, HttpBody.stream(stream, body.contentType))
  }

  const refusal = Effect.as(Effect.ignore(takenBack), responseTo(UNAUTHORIZED))
  return Effect.flatMap(Effect.raceFirst(handler, refusal), (response) =>
    Effect.map(isHeld, (held) => (held ? guarded(response) : responseTo(UNAUTHORIZED))),
  )
}

export const requireToken = (identify: Identify): Layer.Layer<Bearer> =>
  Layer.succeed(Bearer, {
    bearer: (handler, { credential, group }) =>
      Effect.gen(function* () {
        const given = Redacted.value(credential)
        const identified = Effect.suspend(() => identify(given))
        const holder = yield* identified
        if (!holder) return responseTo(UNAUTHORIZED)
        if (!Context.get(group.annotations, Audience).includes(holder.kind))
          return responseTo(forbidden(`a ${holder.kind}'s token cannot be used for this route`))
        const handled = Effect.provideService(handler, TokenHolder, holder)
        // The owner's token lasts as long as the daemon does.
        if (holder.kind === "owner" && !isPass(given)) return yield* handled
        const isHeld = Effect.map(identified, (now) => isDeepStrictEqual(now, holder))
        return yield* whileHeld(isHeld, handled)
      }),
  })
