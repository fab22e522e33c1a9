import type { Readable } from "node:stream"
import { leftOut } from "@village/core/chat/tool-result"

export interface Captured {
  readonly text: string
  /** The middle is missing, and a line in its place says so. */
  readonly truncated: boolean
}

export interface Capture {
  readonly add: (chunk: Buffer) => void
  readonly read: () => Captured
}

/** Holds output in bounded memory. It keeps the start and the end, where programs say what they did and how it went. */
export function newCapture(maxBytes: number): Capture {
  const half = Math.floor(maxBytes / 2)
  const head: Array<Buffer> = []
  const tail: Array<Buffer> = []
  let total = 0
  let tailBytes = 0

  return {
    add(chunk) {
      const room = Math.max(0, half - total)
      total += chunk.length
      if (room > 0) head.push(chunk.subarray(0, room))
      if (chunk.length <= room) return
      tail.push(chunk.subarray(room))
      tailBytes += chunk.length - room
      while (tail[0] && tailBytes - tail[0].length >= maxBytes - half) tailBytes -= tail.shift()?.length ?? 0
    },
    read() {
      if (total <= maxBytes) return { text: Buffer.concat([...head, ...tail]).toString(), truncated: false }
      const start = Buffer.concat(head).toString()
      const end = Buffer.concat(tail)
        .subarray(half - maxBytes)
        .toString()
      return { text: `${start}\n${leftOut(total - maxBytes)}\n${end}`, truncated: true }
    },
  }
}

export function capture(stream: Readable, maxBytes: number): Capture["read"] {
  const { add, read } = newCapture(maxBytes)
  stream.on("data", add)
  return read
}
