// Snapshots of work folders. They describe this machine's disk, so they have a file of their own, wherever the journal is.
import { hash } from "node:crypto"
import { setTimeout as sleep } from "node:timers/promises"
import Sqlite from "better-sqlite3"
import { snapshotsFileOf } from "../files/data-folder.ts"
import type { Change, Entry, Listing, OpenWrite, RawPath } from "./entry.ts"

const RETRY_MS = 20
const SMALL_BYTES = 16 << 20

const TABLES = `
  CREATE TABLE IF NOT EXISTS objects (id TEXT PRIMARY KEY, bytes BLOB NOT NULL);
  CREATE TABLE IF NOT EXISTS latest (folder TEXT PRIMARY KEY, snapshot TEXT NOT NULL);
  CREATE TABLE IF NOT EXISTS folders (request TEXT, folder TEXT, rules TEXT NOT NULL, PRIMARY KEY (request, folder));
  CREATE TABLE IF NOT EXISTS writes (request TEXT, step TEXT, value TEXT NOT NULL, PRIMARY KEY (request, step));
  CREATE TABLE IF NOT EXISTS changes (request TEXT, path TEXT, value TEXT NOT NULL, PRIMARY KEY (request, path));
  CREATE TABLE IF NOT EXISTS collected (bytes INTEGER NOT NULL);`

export const objectId = (bytes: Buffer): string => hash("sha256", bytes, "base64url")

/** SQLite's own waiting would stop the thread, and another's first snapshot of a large folder can take a while. */
function tryToBegin(db: Sqlite.Database): boolean {
  try {
    db.pragma("secure_delete = ON")
    if (db.pragma("page_count", { simple: true }) === 0) db.pragma("auto_vacuum = FULL")
    db.exec(`BEGIN EXCLUSIVE; ${TABLES}`)
    return true
  } catch (error) {
    if (error instanceof Sqlite.SqliteError && error.code === "SQLITE_BUSY") return false
    throw error
  }
}

export class SnapshotDatabase {
  readonly #db: Sqlite.Database
  readonly #statements = new Map<string, Sqlite.Statement>()

  private constructor(db: Sqlite.Database) {
    this.#db = db
  }

  /** Runs `work` as one transaction, once no other thread or process has one. Closing rolls back what has failed. */
  static async use<A>(dataFolder: string, work: (db: SnapshotDatabase) => A | Promise<A>): Promise<A> {
    const db = new Sqlite(snapshotsFileOf(dataFolder), { timeout: 0 })
    try {
      while (!tryToBegin(db)) await sleep(RETRY_MS)
      const result = await work(new SnapshotDatabase(db))
      db.exec("COMMIT")
      return result
    } finally {
      db.close()
    }
  }

  #statement(sql: string): Sqlite.Statement {
    let statement = this.#statements.get(sql)
    if (!statement) this.#statements.set(sql, (statement = this.#db.prepare(sql)))
    return statement
  }

  #run(sql: string, ...params: ReadonlyArray<unknown>): void {
    this.#statement(sql).run(params)
  }

  #column<Value = string>(sql: string, ...params: ReadonlyArray<unknown>): Array<Value> {
    return this.#statement(sql).pluck().all(params) as Array<Value>
  }

  #parsed<Value>(sql: string, ...params: ReadonlyArray<unknown>): Array<Value> {
    return this.#column(sql, ...params).map((json) => JSON.parse(json) as Value)
  }

  addObject(bytes: Buffer): string {
    const id = objectId(bytes)
    this.#run("INSERT OR IGNORE INTO objects VALUES (?, ?)", id, bytes)
    return id
  }

  object(id: string): Buffer {
    const [bytes] = this.#column<Buffer>("SELECT bytes FROM objects WHERE id = ?", id)
    if (!bytes) throw new Error("a copy is missing from .village/snapshots.db")
    return bytes
  }

  addListing(listing: Listing): string {
    return this.addObject(Buffer.from(JSON.stringify(listing)))
  }

  listing(id: string): Listing {
    return JSON.parse(this.object(id).toString()) as Listing
  }

  /** The last snapshot of a whole folder, which spares the next from reading what has not changed. */
  latest(folder: RawPath): string | undefined {
    return this.#column("SELECT snapshot FROM latest WHERE folder = ?", folder)[0]
  }

  setLatest(folder: RawPath, snapshot: string): void {
    this.#run("INSERT OR REPLACE INTO latest VALUES (?, ?)", folder, snapshot)
  }

  /** The work folders that a request has looked at. */
  folders(request: string): Array<RawPath> {
    return this.#column("SELECT folder FROM folders WHERE request = ?", request)
  }

  /** The ignore rules that a request has met in a work folder, as JSON. */
  rules(request: string, folder: RawPath): string | undefined {
    return this.#column("SELECT rules FROM folders WHERE request = ? AND folder = ?", request, folder)[0]
  }

  setRules(request: string, folder: RawPath, rules: string): void {
    this.#run("INSERT OR REPLACE INTO folders VALUES (?, ?, ?)", request, folder, rules)
  }

  openWrites(request: string): Array<OpenWrite> {
    return this.#parsed("SELECT value FROM writes WHERE request = ?", request)
  }

  openWrite(write: OpenWrite): void {
    this.#run("INSERT OR REPLACE INTO writes VALUES (?, ?, ?)", write.request, write.step, JSON.stringify(write))
  }

  closeWrite({ request, step }: OpenWrite): void {
    this.#run("DELETE FROM writes WHERE request = ? AND step = ?", request, step)
  }

  /** False if the owner has no write open. */
  markAlive(owner: string, now: number): boolean {
    const sql = "UPDATE writes SET value = json_set(value, '$.alive', ?) WHERE value ->> 'owner' = ?"
    return this.#statement(sql).run(now, owner).changes > 0
  }

  /** In order of path, so a folder comes before what it holds. */
  changes(request: string): Array<Change> {
    return this.#parsed("SELECT value FROM changes WHERE request = ? ORDER BY path", request)
  }

  setChange(request: string, change: Change): void {
    this.#run("INSERT OR REPLACE INTO changes VALUES (?, ?, ?)", request, change.path, JSON.stringify(change))
  }

  deleteChange(request: string, file: RawPath): void {
    this.#run("DELETE FROM changes WHERE request = ? AND path = ?", request, file)
  }

  /** All that have anything here, the latest first. */
  requests(): Array<string> {
    return this.#column("SELECT DISTINCT request FROM folders ORDER BY request DESC")
  }

  /** The latest snapshots of their folders go too, since those hold what they wrote. */
  deleteRequests(requests: ReadonlyArray<string>): void {
    for (const request of requests) {
      this.#run("DELETE FROM latest WHERE folder IN (SELECT folder FROM folders WHERE request = ?)", request)
      for (const table of ["folders", "writes", "changes"]) this.#run(`DELETE FROM ${table} WHERE request = ?`, request)
    }
    this.collectGarbage()
  }

  /** Finding garbage reads every listing, so it waits until the file has doubled. */
  collectGarbageIfGrown(): void {
    const [collected = 0] = this.#column<number>("SELECT bytes FROM collected")
    if (this.#bytes() > Math.max(SMALL_BYTES, collected * 2)) this.collectGarbage()
  }

  #bytes(): number {
    const sql =
      "SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, pragma_freelist_count, pragma_page_size"
    return this.#column<number>(sql)[0] ?? 0
  }

  collectGarbage(): void {
    const used = new Set<string>()
    const listings = new Set(this.#column("SELECT snapshot FROM latest UNION SELECT value ->> 'before' FROM writes"))
    for (const id of listings) {
      for (const [, entry] of this.listing(id).entries) {
        if (!entry.uncopied) (hasListing(entry) ? listings : used).add(entry.id)
      }
    }
    for (const { before, after } of this.#parsed<Change>("SELECT value FROM changes")) {
      for (const entry of [before, after]) if (entry && entry.kind !== "folder" && !entry.uncopied) used.add(entry.id)
    }
    for (const id of this.#column("SELECT id FROM objects")) {
      if (!used.has(id) && !listings.has(id)) this.#run("DELETE FROM objects WHERE id = ?", id)
    }
    this.#run("DELETE FROM collected")
    this.#run("INSERT INTO collected VALUES (?)", this.#bytes())
  }
}

export const hasListing = (entry: Entry | undefined): entry is Entry & { kind: "folder" } =>
  entry?.kind === "folder" && !entry.uncopied
