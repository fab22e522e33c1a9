import type { EventRecord } from "./event.ts"

/** What every record has besides its event's own keys. */
const FRAME = new Set(["event", "time", "request", "step", "seq"])

let last = { second: NaN, text: "" }

/** Formatting a date costs more than the rest of a line, and neighbouring records mostly share their second. */
function stamp(time: number): string {
  const second = Math.floor(time / 1000)
  if (second !== last.second) last = { second, text: new Date(time).toISOString().slice(0, -4) }
  return `${last.text}${String(Math.floor(time % 1000)).padStart(3, "0")}Z`
}

/** An event's own keys, each as ` key=value`. */
export function logFields(record: EventRecord): string {
  let fields = ""
  for (const key in record) {
    const value = record[key as keyof EventRecord]
    // A list prints with commas, and an empty value as a dash.
    if (value !== undefined && !FRAME.has(key)) fields += ` ${key}=${String(value) || "-"}`
  }
  return fields
}

/** A record as one line of text: its time, then `event: key=value …`, and last its request. */
export function logLine(record: EventRecord): string {
  const line = `${stamp(record.time)} ${record.event}:${logFields(record)}`
  return record.request === undefined ? line : `${line} request=${record.request}`
}
