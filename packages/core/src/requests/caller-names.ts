// A caller's conversations, customers and idempotency keys are its own, so the journal keeps them under its id.

const MARK = "caller:"

/** An id has no `/`, so no two callers' names can come out alike. Without a caller, a name stays as it is. */
export const storedName = (caller: string | undefined, name: string): string =>
  caller === undefined ? name : `${MARK}${caller}/${name}`

/** The name that the caller gave. */
export function ownName(caller: string | undefined, stored: string): string {
  const start = storedName(caller, "")
  return stored.startsWith(start) ? stored.slice(start.length) : stored
}

/** Whoever gives such a name reaches what is a caller's, which only the owner may. */
export const isCallersName = (name: string): boolean => name.startsWith(MARK)

/** The name that was given, whoever gave it. */
export const givenName = (stored: string): string =>
  isCallersName(stored) ? stored.slice(stored.indexOf("/") + 1) : stored

/** Whether a request begins a conversation that nobody named. Such a one is named for that request. */
export const beginsUnnamed = (
  { id, submission }: { readonly id: string; readonly submission: { readonly caller?: string | undefined } },
  conversation: string,
): boolean => conversation === storedName(submission.caller, id)
