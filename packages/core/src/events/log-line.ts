import type { EventRecord } from "./event.ts"

/** What every record has besides its event's own keys. */
const FRAME = new Set(["event", "time", "request", "step", "seq"])

/** A record as one line of text: its time, then `event: key=value …`, and last its request. */
export function logLine(record: EventRecord): string {
  let line = `${new Date(record.time).toISOString()} ${record.event}:`
  for (const [key, value] of Object.entries(record)) {
    // A list prints with commas, and an empty value as a dash.
    if (value !== undefined && !FRAME.has(key)) line += ` ${key}=${String(value) || "-"}`
  }
  return record.request === undefined ? line : `${line} request=${record.request}`
}
