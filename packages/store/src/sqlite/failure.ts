// What can go wrong with the journal's file, and what to do about each.
import { closeSync, openSync } from "node:fs"
import { devNull } from "node:os"
import { errorMessage } from "@village/core/problems/error-message"
import { JournalError } from "../journal/database.ts"

const DAMAGED = /^SQLITE_(CORRUPT|NOTADB)/
const FULL = /^(SQLITE_FULL|SQLITE_IOERR|ENOSPC|EDQUOT|EFBIG)/

const MAKE_ROOM = "Free some disk space, or raise the limit on a file's size; what was stored is intact."
const REPLACE =
  "Stop whatever uses it, and move it aside with its -wal and -shm files. " +
  "Then restore a backup, salvage it with the `.recover` command of `sqlite3`, or let Village start an empty one."

const codeOf = (error: unknown): string => (error instanceof Error && "code" in error ? String(error.code) : "")

export const isDamage = (error: unknown): boolean => DAMAGED.test(codeOf(error))

/** Another process holds a lock, and nothing was done. */
export const isLocked = (error: unknown): boolean => /^SQLITE_(BUSY|PROTOCOL)/.test(codeOf(error))

/** SQLite does not say why it could not open a file, so this opens another to see whether any can be. */
function whyNothingOpens(): string | undefined {
  try {
    closeSync(openSync(devNull, "r"))
    return undefined
  } catch (error) {
    return errorMessage(error)
  }
}

export function failureOf(file: string, error: unknown): JournalError {
  const code = codeOf(error)
  const shortage = code.startsWith("SQLITE_CANTOPEN") ? whyNothingOpens() : undefined
  const said = code.startsWith("SQLITE") ? `${errorMessage(error)} (${code})` : errorMessage(error)
  const why = shortage ?? said
  const fix = FULL.test(code) ? ` ${MAKE_ROOM}` : isDamage(error) ? ` ${REPLACE}` : ""
  return new JournalError({ message: `The journal ${file} cannot be used: ${why}.${fix}` })
}
