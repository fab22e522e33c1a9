import * as Predicate from "effect/Predicate"
import type * as Schema from "effect/Schema"
import type { GateState } from "./gate.ts"

const MARK = "[state truncated]"

const size = (value: unknown): number => JSON.stringify(value).length

/** As much of the value's start as fits in `room` characters of JSON, the mark included. */
function cutText(value: Schema.Json, room: number): string {
  let kept = ""
  let left = room - size(MARK)
  for (const character of typeof value === "string" ? value : JSON.stringify(value)) {
    left -= size(character) - size("")
    if (left < 0) break
    kept += character
  }
  return kept + MARK
}

function cutList(items: ReadonlyArray<Schema.Json>, room: number): Schema.Json {
  const kept: Array<Schema.Json> = []
  let left = room - size([])
  for (const item of items) {
    const after = left - size(item) - ",".length
    if (after < size(MARK)) return [...kept, cutText(item, left)]
    kept.push(item)
    left = after
  }
  return kept
}

function cutValue(value: Schema.Json, room: number): Schema.Json {
  if (Array.isArray(value)) return cutList(value, room)
  // An object keeps its fields if each can have room for its name and a mark.
  const least = Predicate.isObject(value) ? size(Object.keys(value).map((name) => [name, MARK])) : Infinity
  return least <= room ? cutState(value as GateState, room) : cutText(value, room)
}

/** The state in at most `limit` characters of JSON. Fields share the room equally, so only the longest lose any. */
export function cutState(state: GateState, limit: number): GateState {
  const fields = Object.entries(state)
    .map(([name, value]) => ({ name, value, length: size(value) }))
    .toSorted((a, b) => a.length - b.length)
  const cut = { ...state }
  let room = limit - size(state) + fields.reduce((sum, { length }) => sum + length, 0)
  for (const [index, { name, value, length }] of fields.entries()) {
    const share = Math.floor(room / (fields.length - index))
    if (length > share) cut[name] = cutValue(value, share)
    room -= Math.min(length, share)
  }
  return cut
}
