import type * as PgClient from "@effect/sql-pg/PgClient"
import * as PgTypes from "@effect/sql-pg/PgTypes"
import { type Invalid, invalid } from "@village/core/problems/problem"
import * as Effect from "effect/Effect"
import * as Redacted from "effect/Redacted"
import * as Result from "effect/Result"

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

export const settingsFor = (url: string): Effect.Effect<PgClient.PgPoolConfig, Invalid> =>
  isWellFormed(url)
    ? Effect.succeed({
        url: Redacted.make(url),
        applicationName: "village",
        types: numericsAsNumbers(),
        maxConnections: 10,
        maxMessageSize: 1 << 30,
        connectTimeout: LEASE_MS,
        keepAlive: LEASE_MS,
        startupParameters: {
          search_path: "village",
          // The server drops the locks of a process that is paused or cut off.
          idle_in_transaction_session_timeout: `${LEASE_MS}`,
          tcp_keepalives_idle: "2",
          tcp_keepalives_interval: "1",
          tcp_user_timeout: `${LEASE_MS}`,
        },
      })
    : invalid(
        "VILLAGE_DATABASE_URL is not a PostgreSQL URL",
        "Write it as postgres://USER:PASSWORD@HOST:5432/DATABASE, and percent-encode any of / ? # @ in the password.",
      )
