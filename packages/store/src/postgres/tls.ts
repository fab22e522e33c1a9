// What a URL's `sslmode` and the parameters beside it mean in libpq. The driver reads them otherwise, or not at all.
import { existsSync, readFileSync } from "node:fs"
import { homedir } from "node:os"
import path from "node:path"
import { type ConnectionOptions, createSecureContext } from "node:tls"
import { errorMessage } from "@village/core/problems/error-message"
import { type Invalid, invalid, quoted } from "@village/core/problems/problem"
import * as Effect from "effect/Effect"

/** False for no encryption. */
export type Transport = ConnectionOptions | false

const MODES = ["disable", "allow", "prefer", "require", "verify-ca", "verify-full"]

const refuse = (what: string, fix: string): Invalid => invalid(`VILLAGE_DATABASE_URL: ${what}`, fix)

/** The ways to connect that the URL allows, in the order in which to try them. */
export const transportsFor = Effect.fnUntraced(function* (
  url: URL,
): Effect.fn.Return<readonly [Transport, Transport?], Invalid> {
  const setting = (name: string) => url.searchParams.get(name) || process.env[`PG${name.toUpperCase()}`] || undefined

  function pem(name: string, usualFile: string): Effect.Effect<Buffer | undefined, Invalid> {
    const usual = path.join(homedir(), ".postgresql", usualFile)
    const file = setting(name) ?? (existsSync(usual) ? usual : undefined)
    return Effect.try({
      try: () => (file === undefined ? undefined : readFileSync(file)),
      catch: (error) => refuse(`\`${name}\` cannot be read (${errorMessage(error)})`, "Give the path of a PEM file."),
    })
  }

  const trustsSystem = setting("sslrootcert") === "system"
  // JDBC's spelling, which libpq takes too.
  const wantsTls = url.searchParams.get("ssl") === "true" && !url.searchParams.has("sslmode")
  const mode = wantsTls ? "require" : (setting("sslmode") ?? (trustsSystem ? "verify-full" : "prefer"))
  if (!MODES.includes(mode))
    return yield* refuse(`there is no \`sslmode\` ${quoted(mode)}`, `Use one of ${MODES.join(", ")}.`)
  const isUnixSocket = /^(\/|%2F)/i.test(url.searchParams.get("host") ?? url.hostname)
  if (mode === "disable" || isUnixSocket) return [false]

  const ca = trustsSystem ? undefined : yield* pem("sslrootcert", "root.crt")
  // Anyone can get a certificate from a public authority, so it proves nothing unless its name is checked.
  if (mode !== "verify-full" && (trustsSystem || (mode === "verify-ca" && !ca))) {
    const fix = "Use `sslmode=verify-full`, or name your authority's file in `sslrootcert`."
    return yield* refuse(`\`sslmode=${mode}\` cannot rely on the system's authorities`, fix)
  }
  const tls: ConnectionOptions = {
    ca,
    crl: yield* pem("sslcrl", "root.crl"),
    cert: yield* pem("sslcert", "postgresql.crt"),
    key: yield* pem("sslkey", "postgresql.key"),
    passphrase: setting("sslpassword"),
    rejectUnauthorized: mode === "verify-full" || ca !== undefined,
    ...(mode !== "verify-full" && { checkServerIdentity: () => undefined }),
  }
  // Node would otherwise throw on a bad key in the middle of connecting, where nothing can catch it.
  yield* Effect.try({
    try: () => createSecureContext(tls),
    catch: (error) =>
      refuse(
        `its files for TLS cannot be used (${errorMessage(error)})`,
        "Check `sslcert`, `sslkey` and `sslpassword`.",
      ),
  })
  if (mode === "allow") return [false, tls]
  return mode === "prefer" ? [tls, false] : [tls]
})
