import { randomUUID } from "node:crypto"

const thisProcess = randomUUID().slice(0, 6)
let count = 0

/** Sorts before the id of every request from this time on. */
export const firstIdAt = (time: number): string => Math.floor(time).toString(36).padStart(9, "0")

/** When the request came, in milliseconds since 1970. */
export const timeOf = (id: string): number => Number.parseInt(id.slice(0, firstIdAt(0).length), 36)

/** Sorts by time, which keeps the journal's indexes appending, and is short enough to type. */
export function newRequestId(now: number): string {
  count = (count + 1) % 36 ** 3
  return firstIdAt(now) + count.toString(36).padStart(3, "0") + thisProcess
}
