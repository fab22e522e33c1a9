// What the other servants of a request did. It can be far more than a review has room for, so the most telling goes in.
import { clip, leftOut } from "@village/core/chat/tool-result"
import { limits } from "@village/core/limits"
import type { Evidence, ToolRecord } from "./evidence.ts"

const ROOM_BYTES = 32 * 1024
const RESULT_CHARS = 4000
const ARGUMENT_CHARS = 500

const bytesOf = (value: unknown): number => Buffer.byteLength(JSON.stringify(value))

/** A command's exit code is at the start of its output, and a test run's totals are at the end. */
function shortened(record: ToolRecord): ToolRecord {
  const { result } = record
  const brief = { ...record, arguments: clip(record.arguments, ARGUMENT_CHARS) }
  if (result.length <= RESULT_CHARS) return brief
  const half = RESULT_CHARS / 2
  const parts = [result.slice(0, half), leftOut(Buffer.byteLength(result.slice(half, -half))), result.slice(-half)]
  return { ...brief, result: parts.join("\n").toWellFormed(), truncated: true }
}

const isTelling = ({ exitCode, isError }: ToolRecord): number => Number(exitCode !== undefined || isError)

/** Adds as many of `delegated` as fit: commands and errors before the rest, and the later before the earlier. */
export function withDelegated(evidence: Evidence, delegated: ReadonlyArray<ToolRecord>): Evidence {
  let room = Math.min(ROOM_BYTES, limits.reviewBytes - bytesOf(evidence))
  const kept: Array<ToolRecord> = []
  for (const record of delegated.toSorted((a, b) => isTelling(a) - isTelling(b)).toReversed()) {
    const short = shortened(record)
    room -= bytesOf(short)
    // An earlier run that passed must not get in where a later one that failed did not.
    if (room < 0) break
    kept.push(short)
  }
  return { ...evidence, tools: [...evidence.tools, ...kept].toSorted((a, b) => (a.event ?? 0) - (b.event ?? 0)) }
}
