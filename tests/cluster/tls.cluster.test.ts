// Each URL is given to `psql` too, so that libpq itself says what it should mean.
import { execFileSync } from "node:child_process"
import fs from "node:fs"
import os from "node:os"
import path from "node:path"
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import { afterAll, expect, inject, test, vi } from "vitest"
import { connect } from "../../packages/store/src/postgres/connection.ts"
import { makeVillage } from "../support/village.ts"
import { psql, startPostgres } from "./postgres.ts"

const dir = fs.mkdtempSync(path.join(os.tmpdir(), "village-tls-"))
const read = (name: string) => fs.readFileSync(path.join(dir, name), "utf8")
function certify(name: string, subject: string, ...more: Array<string>): void {
  const key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", `${name}.key`]
  const args = ["req", "-x509", ...key, "-subj", `/CN=${subject}`, "-out", `${name}.crt`, ...more]
  execFileSync("openssl", args, { cwd: dir, stdio: "pipe" })
}
const signed = ["-CA", "ours.crt", "-CAkey", "ours.key"]
certify("ours", "Our authority")
certify("theirs", "Another authority")
certify("server", "localhost", ...signed, "-addext", "subjectAltName=DNS:localhost")
certify("client", "village", ...signed)

const server = await startPostgres({
  "server.crt": read("server.crt"),
  "server.key": read("server.key"),
  "ours.crt": read("ours.crt"),
  "postgresql.auto.conf": "ssl = on\nssl_ca_file = 'ours.crt'",
  "pg_hba.conf": `host postgres all all scram-sha-256
    hostssl encrypted all all scram-sha-256
    hostnossl plain all all scram-sha-256
    hostssl certified all all cert`,
})
for (const name of ["encrypted", "plain", "certified"]) psql(server.url, `CREATE DATABASE ${name}`)
vi.stubEnv("HOME", dir)
afterAll(() => {
  server.remove()
  fs.rmSync(dir, { recursive: true })
})

/** The server's certificate names `localhost`, and not its address. */
const urlOf = (rest: string) =>
  server.url.replace(/127.0.0.1(:\d+).*/, (_, port) => rest.replace("/", `${port}/`).replaceAll("~", dir))

const USES_TLS = "SELECT CASE WHEN ssl THEN 'tls' ELSE 'plain' END AS how FROM pg_stat_ssl WHERE pid = pg_backend_pid()"
const byLibpq = (url: string) =>
  Result.getOrElse(
    Result.try(() => psql(url, USES_TLS)),
    () => "refused",
  )
const byVillage = (url: string) =>
  connect(url).pipe(
    Effect.flatMap((sql) => sql.unsafe<{ how: string }>(USES_TLS)),
    Effect.match({ onSuccess: ([{ how }]) => how, onFailure: () => "refused" }),
    Effect.scoped,
    Effect.runPromise,
  )

test.each([
  ["localhost/postgres", "tls"],
  ["localhost/plain", "plain"],
  ["localhost/postgres?sslmode=disable", "plain"],
  ["localhost/encrypted?sslmode=disable", "refused"],
  ["localhost/postgres?sslmode=allow", "plain"],
  ["localhost/encrypted?sslmode=allow", "tls"],
  ["localhost/postgres?sslmode=prefer&sslrootcert=~/theirs.crt", "plain"],
  ["127.0.0.1/postgres?sslmode=require", "tls"],
  ["localhost/plain?sslmode=require", "refused"],
  ["localhost/plain?ssl=true", "refused"],
  ["127.0.0.1/postgres?sslmode=require&sslrootcert=~/ours.crt", "tls"],
  ["localhost/postgres?sslmode=require&sslrootcert=~/theirs.crt", "refused"],
  ["localhost/postgres?sslmode=verify-ca", "refused"],
  ["127.0.0.1/postgres?sslmode=verify-ca&sslrootcert=~/ours.crt", "tls"],
  ["localhost/postgres?sslmode=verify-ca&sslrootcert=~/theirs.crt", "refused"],
  ["localhost/postgres?sslmode=verify-full", "refused"],
  ["localhost/postgres?sslmode=verify-full&sslrootcert=~/ours.crt", "tls"],
  ["127.0.0.1/postgres?sslmode=verify-full&sslrootcert=~/ours.crt", "refused"],
  ["localhost/postgres?sslmode=verify-full&sslrootcert=~/missing.crt", "refused"],
  ["localhost/postgres?sslmode=verify-full&sslrootcert=system", "refused"],
  ["localhost/postgres?sslmode=sure", "refused"],
  ["localhost/certified?sslmode=require", "refused"],
  ["localhost/certified?sslmode=require&sslcert=~/client.crt&sslkey=~/client.key", "tls"],
  ["localhost/certified?sslmode=require&sslcert=~/client.crt&sslkey=~/server.key", "refused"],
])("%s is %s, as in libpq", async (rest, how) => {
  expect([await byVillage(urlOf(rest)), byLibpq(urlOf(rest))]).toEqual([how, how])
})

test("a server without TLS is used in plain, unless TLS is required", async () => {
  expect(await byVillage(`${inject("postgres")}?sslmode=prefer`)).toBe("plain")
  expect(await byVillage(`${inject("postgres")}?sslmode=require`)).toBe("refused")
})

test("a command is told how to trust a private authority, and may also do so by variable", async () => {
  const v = await makeVillage({ env: { VILLAGE_DATABASE_URL: urlOf("localhost/encrypted?sslmode=verify-full") } })
  expect(await v.cli("run", "go")).toMatchObject({ code: 2, stderr: expect.stringContaining("`sslrootcert`") })
  for (const name of ["PGSSLROOTCERT", "NODE_EXTRA_CA_CERTS"])
    expect((await v.start(["run", "go"], { env: { [name]: path.join(dir, "ours.crt") } }).done).code).toBe(0)
})
