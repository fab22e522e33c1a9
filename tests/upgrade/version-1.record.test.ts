// Makes the journals in version-1/, and notes what the Village that made them then showed and did.
// RELEASED is a built checkout of a release that writes that format:
//   RELEASED=../village-released npx vitest run --project record
import { execFileSync } from "node:child_process"
import fs from "node:fs"
import path from "node:path"
import Sqlite from "better-sqlite3"
import { expect, inject, test } from "vitest"
import { newDatabase, program } from "../cluster/postgres.ts"
import { startNode, until } from "../support/command.ts"
import { serve } from "../support/daemon.ts"
import type { TestVillage } from "../support/village.ts"
import { goOn, LONG, look, particularsOf, type Requests, scenarioVillage } from "./scenario.ts"

function released(village: TestVillage, url: string | undefined): TestVillage {
  const bin = path.resolve(process.env.RELEASED, "bin/village.js")
  const start = (args, launch?) =>
    startNode([bin, ...args], { cwd: village.dir, env: { ...village.env, VILLAGE_DATABASE_URL: url, ...launch?.env } })
  return { ...village, start, cli: (...args) => start(args).done }
}

async function makeHistory(village: TestVillage): Promise<Requests> {
  const requests: Requests = {}
  const daemon = await serve(village)
  const ask = async (name, message, conversation?) =>
    (requests[name] = (await daemon.ask(message, { conversation })).request)
  await ask("routed", `routed ${LONG}`, "room")
  await ask("noted", "noted", "room")
  await ask("transferred", "transferred", "room")
  await village.cli("conversation", "fork", "room", "fork")
  await ask("fanned", "fanned", "room")
  requests.keyed = (
    await daemon.call("/v1/requests", { message: "keyed", wait: true }, { "idempotency-key": "key" })
  ).body.request
  for (const word of ["pending", "once", "always"]) await ask(word, `echoed ${word}`)
  await ask("refused", "effect")
  for (const { id, subject } of (await daemon.call("/v1/approvals")).body)
    if (subject[1] !== "pending")
      await daemon.call(`/v1/approvals/${id}`, { answer: subject[1] === "once" ? "once" : "always" })

  const isStalled = (id, message) =>
    village.chatsOf(id).some((call) => call.message.includes(message) && (id !== "luna" || call.results.length > 0))
  const answered = async (request) => {
    for await (const { data } of daemon.events(request)) if (data.event === "reply") return
  }
  for (const [name, word, id] of [
    ["inModelCall", "recalled", "luna"],
    ["inDelegate", "delegated", "ix"],
    ["inFanOut", "fanned", "zari"],
    ["inTransfer", "transferred", "zari"],
  ]) {
    requests[name] = await daemon.submit(`${word} stall ${id}`)
    await until(() => isStalled(id, `${word} stall`))
  }
  await answered(requests.inFanOut)
  requests.attended = await daemon.submit("planned", { attended: true })
  await until(async () => (await daemon.call(`/v1/approvals?request=${requests.attended}`)).body.length > 0)

  const command = village.start(["run", "effect"])
  await until(() => village.read("work/effects"))
  for (const { child, done } of [command, daemon]) {
    child.kill("SIGKILL")
    await done
  }
  requests.inSideEffect = (await village.cli("trace", "--json")).json.request
  return requests
}

function dumpSqlite({ dir }: TestVillage): string {
  const db = new Sqlite(`${dir}/.village/village.db`)
  const schema = db.prepare("SELECT type, name, sql FROM sqlite_schema WHERE sql IS NOT NULL").all()
  const literal = (value) =>
    typeof value === "string" ? `'${value.replaceAll("'", "''").replaceAll("\0", "' || char(0) || '")}'` : String(value)
  const rowsOf = (table) => db.prepare(`SELECT * FROM ${table}`).raw().all()
  const lines = schema.flatMap(({ type, name, sql }) => [
    `${sql};`,
    ...(type === "table"
      ? rowsOf(name).map((row) => `INSERT INTO ${name} VALUES (${row.map(literal).join(", ")});`)
      : []),
  ])
  lines.push(`PRAGMA user_version = ${Number(db.pragma("user_version", { simple: true }))};\n`)
  db.close()
  return lines.join("\n")
}

/** The cluster's list of daemons has this machine's name in it. */
const dumpPostgres = (url: string): string =>
  execFileSync(program("pg_dump"), ["--no-owner", "--schema=village", "--exclude-table-data=*.cluster_runners", url], {
    encoding: "utf8",
  }).replaceAll(/^(--.*|\\(un)?restrict .*|SET transaction_timeout.*)?\n/gm, "")

test.each(["sqlite", "postgres"])(
  "the released Village leaves a journal in %s",
  { timeout: 60_000 },
  async (database) => {
    const url = database === "postgres" ? newDatabase(inject("postgres")) : undefined
    const stalling = { now: true }
    const village = released(await scenarioVillage(stalling), url)
    const save = (name, text) => {
      for (const [general, particular] of Object.entries(particularsOf(village)))
        text = text.replaceAll(particular, general)
      fs.writeFileSync(path.join(import.meta.dirname, "version-1", name), text)
    }

    const requests = await makeHistory(village)
    save(`${database}.sql`, url ? dumpPostgres(url) : dumpSqlite(village))
    const shown = await look(village, requests)
    stalling.now = false
    const done = await goOn(village, requests)
    for (const { status } of Object.values(done.results)) expect(status).toBe("answered")
    expect(done.results.recalled.answer).toBe("Go north")
    const lines = Object.entries({ requests, shown, done }).map(([key, value]) => `"${key}": ${JSON.stringify(value)}`)
    save(`${database}.json`, `{\n${lines.join(",\n")}\n}\n`)
  },
)
