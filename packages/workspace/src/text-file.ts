// Reading and writing the text files that people keep.
import { randomUUID } from "node:crypto"
import fs from "node:fs"
import path from "node:path"
import { limits } from "@village/core/limits"
import { fileProblem } from "@village/core/problems/file-problem"
import { Invalid } from "@village/core/problems/problem"
import { withBomOf, withCrlfOf } from "@village/core/text/encoding"
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"

// It drops a byte order mark.
const utf8 = new TextDecoder("utf-8", { fatal: true })

const problem = (name: string, message: string, fix?: string): Invalid =>
  new Invalid({ problems: [{ path: name, message, fix }] })

export const decodeText = (bytes: Uint8Array, name: string): Result.Result<string, Invalid> =>
  Result.try({
    try: () => utf8.decode(bytes),
    catch: () => problem(name, "is not UTF-8 text", "save it with the encoding UTF-8, not UTF-16, ANSI or Shift_JIS"),
  })

/** A file's text, or undefined if there is no such file. Problems call it `name`. */
export function readTextSync(file: string, name = file): Result.Result<string | undefined, Invalid> {
  try {
    const stats = fs.statSync(file, { throwIfNoEntry: false })
    if (!stats) return Result.succeed(undefined)
    if (!stats.isFile() && !stats.isFIFO()) return Result.fail(problem(name, "is not a file"))
    if (stats.size > limits.fileBytes) {
      return Result.fail(problem(name, `is larger than the limit of ${limits.fileBytes / 2 ** 20} MiB`))
    }
    return decodeText(fs.readFileSync(file), name)
  } catch (cause) {
    return Result.fail(fileProblem(name, "read", cause))
  }
}

export const readOptionalText = (file: string, name = file): Effect.Effect<string | undefined, Invalid> =>
  Effect.suspend(() => Effect.fromResult(readTextSync(file, name)))

export const readText = (file: string, name = file): Effect.Effect<string, Invalid> =>
  Effect.flatMap(readOptionalText(file, name), (text) =>
    text === undefined ? Effect.fail(problem(name, "there is no such file")) : Effect.succeed(text),
  )

/**
 * Readers, and a restart after a crash, see the old text or the new. Makes the folder, and keeps a link, the mode, a BOM
 * and CRLF.
 */
export const writeTextAtomically = (file: string, text: string, name = file): Effect.Effect<void, Invalid> =>
  Effect.try({
    try: () => {
      const old = fs.statSync(file, { throwIfNoEntry: false })
      const target = old ? fs.realpathSync(file) : file
      const before = old ? fs.readFileSync(target, "utf8") : ""
      const after = withBomOf(before, withCrlfOf(before, text))
      const draft = path.join(path.dirname(target), `.${randomUUID()}.tmp`)
      fs.mkdirSync(path.dirname(target), { recursive: true })
      try {
        fs.writeFileSync(draft, after, { flag: "wx", mode: old?.mode, flush: true })
        if (old) fs.chmodSync(draft, old.mode)
        fs.renameSync(draft, target)
      } finally {
        fs.rmSync(draft, { force: true })
      }
    },
    catch: (cause) => fileProblem(name, "written", cause),
  })
