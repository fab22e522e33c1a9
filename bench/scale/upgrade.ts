// Upgrading a large journal of format 1, made of copies of a request that the released Village ran.
import { execFileSync } from "node:child_process"
import * as fs from "node:fs"
import * as path from "node:path"
import Sqlite from "better-sqlite3"
import { newDatabase, program, startPostgres } from "../../tests/cluster/postgres.ts"
import { command, scratchVillage } from "../support/processes.ts"
import { ROOT } from "../support/workspace.ts"
import { count, heading, mb, row } from "./table.ts"

const recorded = (name: string): string => fs.readFileSync(path.join(ROOT, "tests/upgrade/version-1", name), "utf8")

/** The script that makes the journal. */
function journalWith(database: string, events: number): string {
  const dump = recorded(`${database}.sql`)
  const request: string = JSON.parse(recorded(`${database}.json`)).requests.fanned
  const eventsEach = dump.split(`"request":"${request}","step"`).length - 1
  const copies = `WITH RECURSIVE copies (i) AS (SELECT 1000000 UNION ALL SELECT i + 1 FROM copies
    WHERE i < ${1_000_000 + Math.ceil(events / eventsEach)})`
  return `${dump}
    ${database === "postgres" ? "SET search_path = village;" : ""}
    ${copies} INSERT INTO requests (id, conversation, created, origin, owner, workspace, result, submission)
      SELECT id || i, id || i, created, origin, owner, workspace, result, submission
      FROM copies CROSS JOIN requests WHERE id = '${request}';
    ${copies} INSERT INTO entries SELECT request || i, seq, step, kind, value
      FROM copies CROSS JOIN entries WHERE request = '${request}';
    ${copies} INSERT INTO exchanges SELECT request || i, agent, start, tokens, request || i, seq, sender, message, reply
      FROM copies CROSS JOIN exchanges WHERE conversation = 'room' AND request = '${request}';
    ANALYZE requests; ANALYZE entries; ANALYZE exchanges;`
}

async function timeUpgrade(url: string, events: number, server?: string): Promise<void> {
  using folder = scratchVillage(url)
  if (server) {
    const database = newDatabase(server)
    execFileSync(program("psql"), ["-Xq", "-v", "ON_ERROR_STOP=1", database], {
      input: journalWith("postgres", events),
    })
    fs.writeFileSync(path.join(folder.path, ".env"), `VILLAGE_DATABASE_URL=${database}`)
  } else {
    fs.mkdirSync(path.join(folder.path, ".village"))
    new Sqlite(path.join(folder.path, ".village/village.db")).exec(journalWith("sqlite", events)).close()
  }
  const took = await command(folder.path, ["approvals"])
  row(`${count(events)} events in ${server ? "PostgreSQL" : "SQLite"}`, `${(took.ms / 1000).toFixed(1)} s`, mb(took.mb))
}

/** `only` can name `sqlite` or `postgres`. */
export async function timeUpgrades(url: string, only = ["sqlite", "postgres"] as ReadonlyArray<string>): Promise<void> {
  heading("Upgrading from format 1", "Time", "Peak memory")
  for (const database of only) {
    const server = database === "postgres" ? await startPostgres() : undefined
    for (const events of [100_000, 1_000_000]) await timeUpgrade(url, events, server?.url)
    server?.remove()
  }
}
