// Worker threads load this too, so it throws plain errors and does without Effect.
import { isUtf8 } from "node:buffer"
import { constants, type FileHandle, open } from "node:fs/promises"
import { limits } from "@village/core/limits"
import { entryAt } from "@village/sandbox/fence/disk"

/** Throws unless a regular file is there. Opening a FIFO or a device can wait for ever, or do something. */
export function expectFile(file: string, name: string): void {
  const entry = entryAt(file)
  if (!entry) throw new Error(`${name} does not exist.`)
  if (entry.isDirectory()) throw new Error(`${name} is a folder, not a file.`)
  if (!entry.isFile()) throw new Error(`${name} is not a regular file.`)
}

export async function reading<A>(
  file: string,
  name: string,
  use: (handle: FileHandle, size: number) => Promise<A>,
): Promise<A> {
  expectFile(file, name)
  // The flags hold even if another program has just put a link or a FIFO in the file's place.
  const handle = await open(file, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK)
  try {
    return await use(handle, (await handle.stat()).size)
  } finally {
    await handle.close()
  }
}

/** Text that encodes back to the very same bytes, BOM included. */
export function decode(bytes: Buffer, name: string): string {
  if (!isUtf8(bytes) || bytes.includes(0))
    throw new Error(`${name} is not UTF-8 text. These tools cannot read or edit it.`)
  return bytes.toString()
}

export const readText = (file: string, name: string): Promise<string> =>
  reading(file, name, async (handle, size) => {
    if (size <= limits.fileBytes) return decode(await handle.readFile(), name)
    throw new Error(
      `${name} is over ${limits.fileBytes} bytes, too large for this tool. Use grep, or read it in parts.`,
    )
  })

/** Enough of a file to tell its BOM and line ending. It is empty if the file is missing or binary. */
export async function startOf(file: string, name: string): Promise<string> {
  if (!entryAt(file)) return ""
  const { bytes } = await reading(file, name, (handle) => readWindow(handle, 0, 64 * 1024))
  return bytes.includes(0) ? "" : bytes.toString()
}

/** Up to `length` bytes of whole characters from `position` on, and where they really start. */
export async function readWindow(
  handle: FileHandle,
  position: number,
  length: number,
): Promise<{ readonly start: number; readonly bytes: Buffer }> {
  const { buffer, bytesRead } = await handle.read(Buffer.alloc(length + 4), { position })
  // A character has at most three bytes after its first, each of the form 10xxxxxx.
  const boundary = (at: number) => [at, at + 1, at + 2].find((i) => buffer[i]! >> 6 !== 0b10) ?? at + 3
  const from = position === 0 ? 0 : boundary(0)
  return { start: position + from, bytes: buffer.subarray(from, Math.min(bytesRead, boundary(length))) }
}
