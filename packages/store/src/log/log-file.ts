import * as fs from "node:fs"
import * as path from "node:path"
import type { EventRecord } from "@village/core/events/event"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"

const DAY_MS = 86_400_000
const LINGER_MS = 50
/** Lines are in pino's format, with its levels, so that the usual tools read them. */
const [INFO, WARN] = [30, 40]

/** Holds one file for each day in UTC, named like `2027-01-31.jsonl`. */
export const logFolderOf = (dataDir: string): string => path.join(dataDir, "logs")

function openDay(dataDir: string, day: number): number {
  // A data folder that has been deleted is not made again, where it would be in the way of putting it back.
  if (fs.existsSync(dataDir)) fs.mkdirSync(logFolderOf(dataDir), { recursive: true, mode: 0o700 })
  const name = `${new Date(day * DAY_MS).toISOString().slice(0, 10)}.jsonl`
  return fs.openSync(path.join(logFolderOf(dataDir), name), "a", 0o600)
}

/** Gives the function that logs a record and returns it as a line of JSON. Lines go out in groups, whole and appended, so processes can share a file. */
export const openLog = Effect.fnUntraced(function* (
  dataDir: string,
): Effect.fn.Return<(record: EventRecord) => string, never, Scope.Scope> {
  let lines = ""
  let day = 0
  let file: number | undefined

  function flush(): void {
    try {
      if (lines !== "") fs.appendFileSync((file ??= openDay(dataDir, day)), lines)
    } catch {
      // The journal holds the same events, and it is the journal that fails a request when the disk is full.
    }
    lines = ""
  }

  function close(): void {
    flush()
    if (file !== undefined) fs.closeSync(file)
    file = undefined
  }

  const timer = setTimeout(flush, LINGER_MS).unref()
  yield* Effect.addFinalizer(() => Effect.sync(close))

  return (record) => {
    const today = Math.floor(record.time / DAY_MS)
    if (today !== day) close()
    day = today
    if (lines === "") timer.refresh()
    const json = JSON.stringify(record)
    lines += `{"level":${record.request === undefined ? WARN : INFO},${json.slice(1)}\n`
    if (record.event === "request end") flush()
    return `${json}\n`
  }
})
