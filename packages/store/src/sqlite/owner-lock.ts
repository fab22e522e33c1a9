// Tells a live process from a dead one. Each holds a lock on a file of its own, which the system drops however the
// process ends. Unlike a process id, that is not fooled by reuse or by containers.
import { randomUUID } from "node:crypto"
import * as fs from "node:fs"
import * as path from "node:path"
import Sqlite from "better-sqlite3"
import { DAEMONS } from "../journal/database.ts"

export interface Ownership {
  readonly owner: string
  /** The file that it has locked. */
  readonly file: string
  readonly isAlive: (owner: string) => boolean
  readonly release: () => void
}

/** A newer file may be that of a process which is just about to lock it. */
const SETTLED_MS = 60_000

/** How a daemon's name begins. */
const DAEMON = "daemon-"

const folderIn = (dataDir: string): string => path.join(dataDir, "processes")

/** Only reads, so that two processes which ask at once do not take each other for the owner. */
function isLocked(file: string): boolean {
  let probe: Sqlite.Database | undefined
  try {
    probe = new Sqlite(file, { timeout: 0, readonly: true })
    probe.pragma("schema_version")
    return false
  } catch {
    return fs.existsSync(file)
  } finally {
    probe?.close()
  }
}

/** The processes that have the journal open. */
export function liveOwners(dataDir: string): Array<string> {
  const folder = folderIn(dataDir)
  return fs.existsSync(folder) ? fs.readdirSync(folder).filter((owner) => isLocked(path.join(folder, owner))) : []
}

export function holdOwnership(dataDir: string, isDaemon = false): Ownership {
  const folder = folderIn(dataDir)
  const fileOf = (owner: string): string => path.join(folder, owner)
  const remove = (owner: string): void => fs.rmSync(fileOf(owner), { force: true })
  const isAlive = (owner: string): boolean =>
    owner === DAEMONS ? liveOwners(dataDir).some((live) => live.startsWith(DAEMON)) : isLocked(fileOf(owner))

  fs.mkdirSync(folder, { recursive: true, mode: 0o700 })
  for (const other of fs.readdirSync(folder)) {
    const made = fs.statSync(fileOf(other), { throwIfNoEntry: false })?.mtimeMs ?? Infinity
    if (made < Date.now() - SETTLED_MS && !isAlive(other)) remove(other)
  }

  const owner = (isDaemon ? DAEMON : "") + randomUUID().slice(-12)
  const lock = new Sqlite(fileOf(owner)).exec("PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE")
  return {
    owner,
    file: fileOf(owner),
    isAlive,
    release() {
      lock.close()
      remove(owner)
    },
  }
}
