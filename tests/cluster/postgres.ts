// A real PostgreSQL server in a scratch folder, on loopback.
import { execFile, execFileSync, spawnSync } from "node:child_process"
import { randomUUID } from "node:crypto"
import fs from "node:fs"
import os from "node:os"
import path from "node:path"
import { promisify } from "node:util"
import { freePort } from "../support/loopback.ts"

export const PASSWORD = "a-password-to-look-for"

/** Debian keeps the server's programs off `PATH`. */
export const program = (name: string): string =>
  fs.globSync(`/usr/lib/postgresql/*/bin/${name}`).toSorted().at(-1) ?? name

/** The server refuses to run as root. */
export const account = process.getuid!() === 0 ? { uid: 65534, gid: 65534 } : undefined

/** Nothing is flushed, and the next start recovers from the write-ahead log. */
const CRASH = ["stop", "--wait", "--mode=immediate"]

/** `files` go into its data folder, where `postgresql.auto.conf` and `pg_hba.conf` set it up. */
export async function startPostgres(files: Record<string, string> = {}) {
  const dir = fs.mkdtempSync(path.join(os.tmpdir(), "village-postgres-"))
  fs.writeFileSync(path.join(dir, "password"), PASSWORD)
  if (account) fs.chownSync(dir, account.uid, account.gid)
  const run = (name: string, ...args: Array<string>) =>
    promisify(execFile)(program(name), ["-D", "data", ...args], { cwd: dir, ...account })

  const port = await freePort()
  // A locale whose order is not that of bytes, as on most servers.
  const locale = ["--encoding=UTF8", "--locale=C", "--locale-provider=icu", "--icu-locale=en"]
  await run("initdb", "--username=admin", "--pwfile=password", "--auth=scram-sha-256", "--no-sync", ...locale)
  for (const [name, text] of Object.entries(files)) {
    const file = path.join(dir, "data", name)
    fs.writeFileSync(file, text, { mode: 0o600 })
    if (account) fs.chownSync(file, account.uid, account.gid)
  }
  const settings = `-p ${port} -c listen_addresses=127.0.0.1 -c unix_socket_directories= -c max_connections=300`
  const start = () => run("pg_ctl", "start", "--wait", "--log=log", "-o", settings)
  const crash = () => run("pg_ctl", ...CRASH)
  const pid = () => Number.parseInt(fs.readFileSync(path.join(dir, "data/postmaster.pid"), "utf8"))
  function remove(): void {
    process.off("exit", remove)
    spawnSync(program("pg_ctl"), ["-D", "data", ...CRASH], { cwd: dir, ...account })
    fs.rmSync(dir, { recursive: true, force: true })
  }
  // The server detaches itself, and would outlive a run that is interrupted.
  process.on("exit", remove)
  await start()

  // The village's own role is no superuser.
  const urlOf = (role: string) => `postgres://${role}:${PASSWORD}@127.0.0.1:${port}/postgres`
  psql(urlOf("admin"), `CREATE ROLE village LOGIN CREATEDB PASSWORD '${PASSWORD}'`)
  return { url: urlOf("village"), pid, start, crash, remove }
}

export function psql(url: string, sql: string): string {
  const env = { ...process.env, PGOPTIONS: "-c search_path=village" }
  return execFileSync(program("psql"), ["-XAtq", url, "-c", sql], {
    encoding: "utf8",
    env,
    maxBuffer: Infinity,
    stdio: "pipe",
  }).trim()
}

export const rowsOf = (url: string, select: string) =>
  JSON.parse(psql(url, `SELECT coalesce(json_agg(found), '[]') FROM (${select}) AS found`))

/** Whether all the shards are held, and by that many daemons. */
export const isBalanced = (url: string, daemons: number): boolean =>
  psql(
    url,
    `SELECT count(DISTINCT pid), count(*) FROM pg_locks WHERE locktype = 'advisory' AND objsubid = 2
     AND database = (SELECT oid FROM pg_database WHERE datname = current_database())`,
  ) === `${daemons}|120`

/** Gives the URL of an empty database on that server. */
export function newDatabase(server: string): string {
  const name = `test_${randomUUID().slice(0, 8)}`
  psql(server, `CREATE DATABASE ${name}`)
  return new URL(name, server).href
}

declare module "vitest" {
  interface ProvidedContext {
    /** The URL of the server that tests share. */
    postgres: string
  }
}
