import { isUtf8 } from "node:buffer"
import type { FileHandle } from "node:fs/promises"
import { readOn, thereIsMore, type ToolOutput } from "@village/core/chat/tool-result"
import { limits } from "@village/core/limits"
import { withoutBom } from "@village/core/text/encoding"
import { failure } from "./disk-work.ts"
import type { FileArgs } from "./file-tools.ts"
import { decode, reading, readWindow } from "./text-file.ts"

const NEWLINE = 0x0a

/** A full result holds at least this many bytes, so a smaller `offset` was not taken from one and may be meant as a line. */
const LEAST_PART = limits.toolResultChars / 2

/** One result's worth of a file, in memory that does not grow with the file. */
export const readPart = (file: string, args: FileArgs, signal: AbortSignal): Promise<string | ToolOutput> =>
  reading(file, args.path, async (handle, size) => {
    const { path: name, line = 1, offset, limit, numbered } = args
    if (offset && line > 1) throw failure("Give `line` or `offset`, not both. `offset` counts bytes, not lines.")
    if (size === 0) return `[${name} is empty.]`
    if (offset && offset >= size) throw failure(`${name} ends before that: it has ${size} bytes. ${inBytes(offset)}`)
    // Only numbering is worth counting the lines before an offset.
    const from = offset && !numbered ? { position: offset, line: undefined } : await seek(handle, args, signal)
    if (from.position >= size) throw failure(`${name} ends before that: it has ${from.line} lines.`)

    const { start, bytes } = await readWindow(handle, from.position, limits.toolResultChars)
    const image = start === 0 && (!isUtf8(bytes) || bytes.includes(0)) && (await imageIn(handle, size, name))
    if (image) return image
    const margin = numbered ? `${from.line}`.length + 5 : 0
    const { length, lines } = partToShow(bytes, limit ?? Infinity, margin, start + bytes.length >= size)
    const decoded = decode(bytes.subarray(0, length), name)
    const text = start === 0 ? withoutBom(decoded) : decoded
    const shown = [numbered ? withNumbers(text, from.line ?? 1) : text]
    if (offset && (offset < LEAST_PART || limit)) shown.push(`[This began at byte ${start}. ${inBytes(offset)}]`)
    const end = start + length
    if (end >= size) return shown.join("\n")

    const nextLine = from.line !== undefined && text.endsWith("\n") ? from.line + lines : undefined
    const byOffset = `Bytes ${start} to ${end} of ${size}. ${readOn(end)}`
    const byLine = `Call again with line: ${nextLine} to read on.`
    const advice = !nextLine ? byOffset : limit || numbered ? byLine : `${byOffset} That is line: ${nextLine}.`
    return { text: [...shown, thereIsMore(advice)].join("\n"), partial: true }
  })

const inBytes = (offset: number): string =>
  `\`offset\` counts bytes, not lines. To start at line ${offset}, pass line: ${offset} instead.`

const withNumbers = (text: string, first: number): string =>
  text
    .split(/(?<=\n)/)
    .map((line, index) => `${first + index}\t${line}`)
    .join("")

async function imageIn(handle: FileHandle, size: number, name: string): Promise<ToolOutput | undefined> {
  const { imageDimensionsFromData } = await import("image-dimensions")
  const { buffer } = await handle.read(Buffer.alloc(Math.min(size, limits.imageBytes)), { position: 0 })
  const image = imageDimensionsFromData(buffer)
  if (!image) return undefined
  if (size > limits.imageBytes) throw failure(`${name} is an image over the limit of ${limits.imageBytes >> 20} MiB.`)
  const text = `${name} is an image of ${image.width} by ${image.height} pixels, in ${size} bytes.`
  return { text, images: [{ name, data: buffer.toString("base64") }] }
}

/** Whole lines, each of which takes `margin` more room than its bytes. Only a very long line is cut. */
function partToShow(bytes: Buffer, limit: number, margin: number, reachesEnd: boolean) {
  let length = 0
  let lines = 0
  while (lines < limit) {
    const newline = bytes.indexOf(NEWLINE, length)
    const isTooLittle = margin === 0 && limit === Infinity ? length < LEAST_PART : lines === 0
    if (newline < 0) return { length: reachesEnd || isTooLittle ? bytes.length : length, lines }
    if (lines > 0 && newline + lines * margin > limits.toolResultChars) break
    length = newline + 1
    lines++
  }
  return { length, lines }
}

/** Where a read begins, and on which line. Past the end, it gives the file's size and its last line. */
async function seek(
  handle: FileHandle,
  { line: wanted = 1, offset }: FileArgs,
  signal: AbortSignal,
): Promise<{ readonly position: number; readonly line: number }> {
  if (!offset && wanted === 1) return { position: 0, line: 1 }
  const buffer = Buffer.allocUnsafe(1024 * 1024)
  for (let position = 0, line = 1, lineStart = 0; ;) {
    signal.throwIfAborted()
    const length = Math.min(buffer.length, (offset || Infinity) - position)
    const { bytesRead } = await handle.read(buffer, { position, length })
    if (bytesRead === 0) return { position, line: !offset && lineStart === position ? line - 1 : line }
    const chunk = buffer.subarray(0, bytesRead)
    for (let at = chunk.indexOf(NEWLINE); at >= 0; at = chunk.indexOf(NEWLINE, at + 1)) {
      if (!offset && line === wanted) return { position: lineStart, line }
      lineStart = position + at + 1
      line++
    }
    position += bytesRead
    if (!offset && line === wanted && lineStart < position) return { position: lineStart, line }
  }
}
