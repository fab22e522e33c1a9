/** For a code that says that no more files or connections can be opened: what that means, and what to do. */
export function outOfDescriptors(code: unknown): string | undefined {
  if (code === "ENFILE") return "this machine has run out of file descriptors (ENFILE). Run less at once on it"
  if (code !== "EMFILE") return undefined
  return "this process has run out of file descriptors (EMFILE). Raise `ulimit -n`, or run less at once"
}

/** What was thrown, in words. It need not be an `Error`. */
export function errorMessage(error: unknown): string {
  if (!(error instanceof Error)) return String(error)
  return ("code" in error && outOfDescriptors(error.code)) || error.message
}
