import * as PgClient from "@effect/sql-pg/PgClient"
import * as PgConnection from "@effect/sql-pg/PgConnection"
import * as PgTypes from "@effect/sql-pg/PgTypes"
import { type Invalid, invalid } from "@village/core/problems/problem"
import * as Effect from "effect/Effect"
import * as Reactivity from "effect/reactivity/Reactivity"
import * as Redacted from "effect/Redacted"
import * as Result from "effect/Result"
import type * as Scope from "effect/Scope"
import type { SqlError } from "effect/sql/SqlError"
import { type Client, isPooled, withSettings } from "./pooler.ts"
import { type Transport, transportsFor } from "./tls.ts"

/** How long a daemon may be silent before its conversations go to the others. */
export const LEASE_MS = 5000

/** An `@` past the host means that the password had a `/`, `?` or `#`, and would be taken for a name and shown. */
const isWellFormed = (url: string): boolean => URL.canParse(url) && /^postgres(ql)?:\/\/[^/?#]*([/?][^@#]*)?$/.test(url)

/** A sum of integers is a `numeric`, which would arrive as text. */
function numericsAsNumbers(): PgTypes.Registry {
  const { numeric } = PgTypes.OID
  const types = PgTypes.makeRegistry()
  types.register(numeric, {
    encode: (value: number) => PgTypes.encode(String(value), numeric),
    decode: (bytes) => Result.map(PgTypes.decode(bytes, numeric, 1), Number),
  })
  return types
}

const SESSION = {
  search_path: "village",
  // The server drops the locks of a process that is paused or cut off.
  idle_in_transaction_session_timeout: `${LEASE_MS}`,
  tcp_keepalives_idle: "2",
  tcp_keepalives_interval: "1",
  tcp_user_timeout: `${LEASE_MS}`,
}

const lacksTls = (error: SqlError): boolean => error.message.includes("refused TLS")

/** Opens one connection, by the second transport if the first fails. */
function firstConnection(
  config: PgConnection.Config,
  [first, second]: readonly [Transport, Transport?],
): Effect.Effect<PgConnection.PgConnection, SqlError, Scope.Scope> {
  const connectBy = (ssl: Transport) => PgConnection.make({ ...config, ssl })
  if (second === undefined) return connectBy(first)
  return Effect.catch(connectBy(first), (earlier) =>
    Effect.mapError(connectBy(second), (later) => {
      // A server that has TLS often refuses all else, so what it said over TLS is the real reason.
      const [encrypted, plain] = first ? [earlier, later] : [later, earlier]
      return lacksTls(encrypted) ? plain : encrypted
    }),
  )
}

/** A pool of connections to `url`. A first connection finds out whether they use TLS, and whether a pooler is between. */
export const connect = Effect.fnUntraced(
  function* (url: string): Effect.fn.Return<Client, Invalid | SqlError, Scope.Scope | Reactivity.Reactivity> {
    if (!isWellFormed(url)) {
      return yield* invalid(
        "VILLAGE_DATABASE_URL is not a PostgreSQL URL",
        "Write it as postgres://USER:PASSWORD@HOST:5432/DATABASE, and percent-encode any of / ? # @ in the password.",
      )
    }
    const wanted: PgClient.PgPoolConfig = {
      url: Redacted.make(url),
      applicationName: "village",
      types: numericsAsNumbers(),
      maxConnections: 10,
      maxMessageSize: 1 << 30,
      connectTimeout: LEASE_MS,
      keepAlive: LEASE_MS,
    }
    const { config, pooled } = yield* Effect.scoped(
      Effect.gen(function* () {
        const session = yield* firstConnection(wanted, yield* transportsFor(new URL(url)))
        return { config: { ...wanted, ssl: session.config.ssl }, pooled: yield* isPooled(session) }
      }),
    )
    return pooled
      ? yield* withSettings(yield* PgClient.make(config), SESSION)
      : yield* PgClient.make({ ...config, startupParameters: SESSION })
  },
  Effect.provideServiceEffect(Reactivity.Reactivity, Reactivity.make),
)
