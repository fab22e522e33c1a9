import { spawn } from "node:child_process"
import fs from "node:fs"
import { expect, inject, onTestFinished, test } from "vitest"
import { until, watch } from "../support/command.ts"
import { serve } from "../support/daemon.ts"
import { scratchFolder } from "../support/folder.ts"
import { freePort } from "../support/loopback.ts"
import { hang } from "../support/replies.ts"
import { makeVillage } from "../support/village.ts"
import { account, isBalanced, newDatabase, PASSWORD, psql, startPostgres } from "./postgres.ts"

/** A new database, and its URL through the real PgBouncer. */
async function behindPgBouncer(settings: string, server: string = inject("postgres")) {
  const database = newDatabase(server)
  // A role that is not named for the schema, since the default search path would then find it.
  const role = new URL(database).pathname.slice(1)
  psql(
    database.replace("village:", "admin:"),
    `CREATE ROLE ${role} LOGIN PASSWORD '${PASSWORD}'; ALTER DATABASE ${role} OWNER TO ${role}`,
  )
  const port = await freePort()
  const { dir } = scratchFolder({
    users: `"${role}" "${PASSWORD}"`,
    "pgbouncer.ini": `[databases]
* = host=127.0.0.1 port=${new URL(database).port}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = ${port}
unix_socket_dir =
auth_type = scram-sha-256
auth_file = users
default_pool_size = 30
${settings}`,
  })
  fs.chmodSync(dir, 0o755)
  const env = { PATH: `${process.env.PATH}:/usr/sbin` }
  const { output } = watch(spawn("pgbouncer", ["pgbouncer.ini"], { cwd: dir, env, ...account }), "")
  await until(() => output.stderr.includes("process up"))
  const direct = database.replace("village:", `${role}:`)
  return { direct, env: { VILLAGE_DATABASE_URL: Object.assign(new URL(direct), { port }).href } }
}

test("behind PgBouncer in session mode, daemons share a conversation with a command, and take over from a paused one", async () => {
  const { direct, env } = await behindPgBouncer("pool_mode = session")
  const v = await makeVillage({ env, servants: { luna: { script: () => (v.chats.length === 1 ? hang() : "done") } } })
  const paused = await serve(v)
  const request = await paused.submit("one", { conversation: "room" })
  await until(() => v.chats[0])
  paused.child.kill("SIGSTOP")

  const other = await serve(v)
  expect((await other.ended(request)).answer).toBe("done")
  paused.child.kill("SIGCONT")
  await until(() => isBalanced(direct, 2))
  expect((await v.cli("run", "two", "--conversation", "room")).stdout).toBe("done\n")
  expect((await paused.ask("three", { conversation: "room" })).answer).toBe("done")
  expect(v.chats.map(({ body }) => body.messages.length)).toEqual([2, 2, 4, 6])
  expect(psql(direct, "SELECT DISTINCT schemaname FROM pg_tables WHERE tableowner = current_user")).toBe("village")
})

test("behind PgBouncer, a running request ends once the database has come back from a crash", async () => {
  const server = await startPostgres()
  onTestFinished(server.remove)
  const { env } = await behindPgBouncer("server_login_retry = 1", server.url)
  const gate = Promise.withResolvers<string>()
  const v = await makeVillage({ env, servants: { luna: { script: () => gate.promise } } })
  const daemon = await serve(v)
  const waiting = daemon.ask("go")
  await until(() => v.chats[0])

  await server.crash()
  gate.resolve("done")
  await until(async () => (await daemon.call("/healthz")).status === 503)
  await server.start()
  expect(await waiting).toMatchObject({ status: "answered", answer: "done" })
  expect((await daemon.ask("go")).status).toBe("answered")
})

test("a PgBouncer that drops start-up settings in silence still gets the journal into its own schema", async () => {
  const { direct, env } = await behindPgBouncer("ignore_startup_parameters = search_path")
  expect((await (await makeVillage({ env })).cli("run", "go")).code).toBe(0)
  expect(psql(direct, "SELECT count(*) FROM village.requests")).toBe("1")
})

test.each([0, 1])("transaction mode is refused before anything is stored, with server_round_robin = %d", async (on) => {
  const { direct, env } = await behindPgBouncer(
    `pool_mode = transaction\nserver_round_robin = ${on}\nmin_pool_size = 2`,
  )
  const { cli } = await makeVillage({ env })
  for (const command of [["run", "go"], ["serve"], ["trace"]])
    expect(await cli(...command)).toMatchObject({ code: 2, stderr: expect.stringContaining("pool_mode = session") })
  expect(psql(direct, "SELECT to_regnamespace('village')")).toBe("")
})
