// What can go wrong with PostgreSQL, in words that hold no part of its URL's password and nothing that was stored.
import { outOfDescriptors } from "@village/core/problems/error-message"
import { JournalError } from "../journal/database.ts"

/** The statement may or may not have been committed, and another like it may work later. */
export class Unavailable extends JournalError {}

/** The classes of SQLSTATE that say that the statement itself is at fault: its data, a constraint, its text, its size. */
const REFUSED = /^(22|23|42|54)\w{3}$/

/** OpenSSL's codes for a certificate that no trusted authority signed. */
const UNTRUSTED = /SELF_SIGNED|UNABLE_TO_(GET_ISSUER|VERIFY)/

/** The innermost cause is the server's or the socket's own account. */
function rootOf(error: unknown): { readonly message?: string; readonly code?: string } {
  const { cause } = error as Error
  return cause instanceof Error ? rootOf(cause) : (error as Error)
}

/** The server has rolled one transaction back, so that the others can go on. */
export const isDeadlock = (error: unknown): boolean => rootOf(error).code === "40P01"

export function failureOf(error: unknown): JournalError {
  if (error instanceof JournalError) return error
  const { message: why, code = "" } = rootOf(error)
  const fix = UNTRUSTED.test(code) ? " Name the file of the server's authority in `sslrootcert`." : ""
  const message = `The journal's database (VILLAGE_DATABASE_URL) cannot be used: ${outOfDescriptors(code) || why || code || "it does not answer"}.${fix}`
  return REFUSED.test(code) ? new JournalError({ message }) : new Unavailable({ message })
}
