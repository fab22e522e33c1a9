import fs from "node:fs"
import path from "node:path"
import type { EventRecord } from "@village/core/events/event"
import { fileProblem } from "@village/core/problems/file-problem"
import type { Invalid } from "@village/core/problems/problem"
import * as Effect from "effect/Effect"
import { dataFolderOf } from "../files/data-folder.ts"
import { logFolderOf } from "./log-file.ts"

export interface LogFilter {
  /** A request's id, or how it begins. */
  readonly request?: string | undefined
  readonly event?: string | undefined
  /** The servant or judge that acted. */
  readonly agent?: string | undefined
  /** Milliseconds since 1970. */
  readonly since?: number | undefined
}

export interface LogEntry {
  readonly record: EventRecord
  /** The record as one line of JSON. */
  readonly json: string
}

const CHUNK_BYTES = 256 * 1024
const POLL_MS = 200
const TIME = /"time":([\d.]+)/
const ACTOR_KEYS = ["agent", "caller", "judge", "by"]

/** Hands over the matching records, oldest first, a chunk at a time. With `follow` it then waits for more, for ever. */
export const readLog = Effect.fnUntraced(function* (
  workspaceDir: string,
  { follow, ...filter }: LogFilter & { readonly follow: boolean },
  consume: (entries: ReadonlyArray<LogEntry>) => Effect.Effect<void>,
): Effect.fn.Return<void, Invalid> {
  const folder = logFolderOf(dataFolderOf(workspaceDir))
  const firstDay = new Date(filter.since ?? 0).toISOString().slice(0, 10)
  const select = selecting(filter)
  const buffer = Buffer.allocUnsafe(CHUNK_BYTES)
  const positions = new Map<string, number>()
  const attempt = <A>(read: () => A) => Effect.try({ try: read, catch: (cause) => fileProblem(folder, "read", cause) })

  while (true) {
    const names = yield* attempt(() => (fs.existsSync(folder) ? fs.readdirSync(folder) : []))
    for (const name of names.filter((each) => each.endsWith(".jsonl") && each >= firstDay).sort()) {
      while (true) {
        const position = positions.get(name) ?? 0
        const lines = yield* attempt(() => wholeLines(path.join(folder, name), position, buffer))
        if (!lines.length) break
        positions.set(name, position + lines.length)
        yield* consume(select(lines))
      }
    }
    if (!follow) return
    yield* Effect.sleep(POLL_MS)
  }
})

/** The next chunk, up to its last line break: what follows that may still be being written. */
function wholeLines(file: string, position: number, buffer: Buffer): Buffer {
  const descriptor = fs.openSync(file, "r")
  try {
    const chunk = buffer.subarray(0, fs.readSync(descriptor, buffer, { position }))
    const end = chunk.lastIndexOf("\n") + 1
    // A whole chunk with no line break is damage, which is stepped over.
    return end || chunk.length < buffer.length ? chunk.subarray(0, end) : chunk
  } finally {
    fs.closeSync(descriptor)
  }
}

function selecting({ request, event, agent, since = 0 }: LogFilter): (lines: Buffer) => Array<LogEntry> {
  // Most lines can be passed over without being parsed.
  const needles = [request && `"${request}`, event && `"${event}"`, agent && `"${agent}"`].flatMap((it) => it ?? [])
  const mayMatch = (text: Buffer | string) => needles.every((needle) => text.includes(needle))
  const mayBeRecent = (line: string) => since === 0 || Number(TIME.exec(line)?.[1]) >= since
  const matches = ({ record }: LogEntry) =>
    record.time >= since &&
    (request === undefined || record.request?.startsWith(request)) &&
    (event === undefined || record.event === event) &&
    (agent === undefined || ACTOR_KEYS.some((key) => Reflect.get(record, key) === agent))

  return (chunk) => {
    const lines = mayMatch(chunk) ? chunk.toString().split("\n") : []
    return lines.filter(mayMatch).filter(mayBeRecent).flatMap(parse).filter(matches)
  }
}

/** A line that a crash or a full disk cut short is no record. `level` is the file's own. */
function parse(line: string): Array<LogEntry> {
  const json = line.replace(/^\{"level":\d+,/, "{")
  try {
    return json.startsWith("{") ? [{ record: JSON.parse(json) as EventRecord, json }] : []
  } catch {
    return []
  }
}
