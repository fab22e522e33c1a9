import Database from "better-sqlite3"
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

export interface PassageIndex {
  /** By path, the stamp that each document had when it was put in. */
  readonly stamps: () => ReadonlyMap<string, string>
  readonly put: (path: string, stamp: string, text: string) => void
  readonly drop: (path: string) => void
  /** Best first, by BM25. */
  readonly find: (query: string, limit: number, offset: number) => ReadonlyArray<Hit>
  readonly close: () => void
}

export function openIndex(file: string): PassageIndex {
  const db = new Database(file).exec(SETUP)
  const stamps = db.prepare<[], [string, string]>("SELECT path, stamp FROM documents").raw()
  const addDocument = db.prepare("INSERT INTO documents VALUES (?, ?)")
  const addPassage = db.prepare("INSERT INTO passages (path, line, text) VALUES (?, ?, ?)")
  const addTerms = db.prepare("INSERT INTO terms (rowid, body) VALUES (?, ?)")
  const deletions = [
    "DELETE FROM terms WHERE rowid IN (SELECT id FROM passages WHERE path = ?)",
    "DELETE FROM passages WHERE path = ?",
    "DELETE FROM documents WHERE path = ?",
  ].map((sql) => db.prepare(sql))
  const find = db.prepare<[string, number, number], Hit>(`
    SELECT path, line, text FROM terms JOIN passages ON id = terms.rowid
    WHERE terms MATCH ? ORDER BY rank, path, line LIMIT ? OFFSET ?`)

  const drop = db.transaction((path: string) => deletions.forEach((deletion) => deletion.run(path)))
  const put = db.transaction((path: string, stamp: string, document: string) => {
    drop(path)
    addDocument.run(path, stamp)
    for (const { line, text } of passagesOf(document)) {
      addTerms.run(addPassage.run(path, line, text).lastInsertRowid, toTerms(text))
    }
  })

  return {
    stamps: () => new Map(stamps.all()),
    put: (...document) => put.immediate(...document),
    drop: (path) => drop.immediate(path),
    find: (...search) => find.all(...search),
    close: () => db.close(),
  }
}
