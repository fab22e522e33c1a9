// Tells a live process from a dead one. Each holds a lock on a file of its own, which the system drops however the
// process ends. Unlike a process id, that is not fooled by reuse or by containers.
import { randomUUID } from "node:crypto"
import * as fs from "node:fs"
import * as path from "node:path"
import Sqlite from "better-sqlite3"

export interface Ownership {
  readonly owner: string
  readonly isAlive: (owner: string) => boolean
  readonly release: () => void
}

export function holdOwnership(dataDir: string): Ownership {
  const folder = path.join(dataDir, "processes")
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 })

  /** Takes the owner's lock, and gives the way to remove it. Throws if it is held. */
  function lock(owner: string): () => void {
    const file = path.join(folder, owner)
    const db = new Sqlite(file, { timeout: 0 })
    try {
      db.exec("PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE")
    } catch (error) {
      db.close()
      throw error
    }
    return () => {
      db.close()
      fs.rmSync(file, { force: true })
    }
  }

  function isAlive(owner: string): boolean {
    try {
      lock(owner)()
      return false
    } catch {
      return true
    }
  }

  const owner = randomUUID().slice(-12)
  return { owner, isAlive, release: lock(owner) }
}
