import { withoutBom } from "@village/core/text/encoding"
import { serveJobs } from "@village/core/threads/worker-thread"
import Database from "better-sqlite3"
import { readText } from "../files/text-file.ts"
import { type Passage, passagesOf } from "./passages.ts"
import { toTerms } from "./terms.ts"

// The index can always be made again from the documents, so it is not synced on each commit.
const SETUP = `
  PRAGMA journal_mode = WAL;
  PRAGMA synchronous = NORMAL;
  CREATE TABLE IF NOT EXISTS documents (path TEXT PRIMARY KEY, stamp TEXT NOT NULL);
  CREATE TABLE IF NOT EXISTS passages (id INTEGER PRIMARY KEY, path TEXT NOT NULL, line INTEGER NOT NULL, text TEXT NOT NULL);
  CREATE INDEX IF NOT EXISTS passages_by_path ON passages (path);
  CREATE VIRTUAL TABLE IF NOT EXISTS terms USING fts5 (body, content = '', contentless_delete = 1, tokenize = 'porter unicode61');
`

export interface Hit extends Passage {
  readonly path: string
}

export interface PassageSearch {
  /** The index. */
  readonly file: string
  /** The documents that it is to hold, each with its stamp. */
  readonly stamps: ReadonlyMap<string, string>
  readonly terms: string
  readonly limit: number
  readonly offset: number
}

/** Brings the index up to date, and gives the best passages first, by BM25. */
async function findPassages({ file, stamps, terms, limit, offset }: PassageSearch): Promise<ReadonlyArray<Hit>> {
  const db = new Database(file)
  try {
    await refresh(db.exec(SETUP), stamps)
    const find = db.prepare<[string, number, number], Hit>(`
      SELECT path, line, text FROM terms JOIN passages ON id = terms.rowid
      WHERE terms MATCH ? ORDER BY rank, path, line LIMIT ? OFFSET ?`)
    return find.all(terms, limit, offset)
  } finally {
    db.close()
  }
}

/** Each document is its own transaction, so a cancelled call keeps what it has done. */
async function refresh(db: Database.Database, stamps: ReadonlyMap<string, string>): Promise<void> {
  const indexed = new Map(db.prepare<[], [string, string]>("SELECT path, stamp FROM documents").raw().all())
  const addDocument = db.prepare("INSERT INTO documents VALUES (?, ?)")
  const addPassage = db.prepare("INSERT INTO passages (path, line, text) VALUES (?, ?, ?)")
  const addTerms = db.prepare("INSERT INTO terms (rowid, body) VALUES (?, ?)")
  const deletions = [
    "DELETE FROM terms WHERE rowid IN (SELECT id FROM passages WHERE path = ?)",
    "DELETE FROM passages WHERE path = ?",
    "DELETE FROM documents WHERE path = ?",
  ].map((sql) => db.prepare(sql))

  const drop = db.transaction((path: string) => deletions.forEach((deletion) => deletion.run(path)))
  const put = db.transaction((path: string, stamp: string, document: string) => {
    drop(path)
    addDocument.run(path, stamp)
    for (const { line, text } of passagesOf(document)) {
      addTerms.run(addPassage.run(path, line, text).lastInsertRowid, toTerms(text))
    }
  })

  for (const path of indexed.keys()) if (!stamps.has(path)) drop.immediate(path)
  for (const [path, stamp] of stamps) {
    // A file that is not text, or is too large, is recorded as empty, and so is not read again until it changes.
    if (indexed.get(path) !== stamp) put.immediate(path, stamp, await readText(path, path).then(withoutBom, () => ""))
  }
}

serveJobs(findPassages)
