// What SQLite does not notice about its own files: that they are gone, and that the next write will not fit.
import * as fs from "node:fs"
import * as path from "node:path"

/** About what storing a request adds to the write-ahead log. */
const ROOM_BYTES = 32 << 10

/** Gives a function that throws once an open database's files, or the process's lock, are no longer at their paths. */
export function watchFiles(database: string, lock: string): () => void {
  const files = [database, `${database}-wal`, `${database}-shm`, lock]
  const opened = files.map((file) => ({ file, was: fs.statSync(file) }))
  return () => {
    for (const { file, was } of opened) {
      const now = fs.statSync(file, { throwIfNoEntry: false })
      const isEmptied = file === database && now?.size === 0
      if (now?.ino === was.ino && now.dev === was.dev && !isEmptied) continue
      throw new Error(
        `${path.basename(file)} was ${now ? "replaced" : "deleted or moved"} while in use. Put it back, or restart Village`,
      )
    }
  }
}

/**
 * Throws unless a file as long as the database's write-ahead log could grow. Only a real write meets every limit:
 * the disk's, a quota and `ulimit -f`. The part before it is a hole, which takes no room.
 */
export function ensureRoom(file: string): void {
  const trial = `${file}-room-${process.pid}`
  const descriptor = fs.openSync(trial, "w", 0o600)
  try {
    const logBytes = fs.statSync(`${file}-wal`, { throwIfNoEntry: false })?.size ?? 0
    fs.ftruncateSync(descriptor, logBytes + ROOM_BYTES)
    fs.writeFileSync(descriptor, Buffer.alloc(ROOM_BYTES))
  } finally {
    fs.closeSync(descriptor)
    fs.rmSync(trial, { force: true })
  }
}
