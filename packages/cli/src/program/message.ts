import { limits } from "@village/core/limits"
import { type Invalid, invalid } from "@village/core/problems/problem"
import { decodeText } from "@village/workspace/text-file"
import * as Effect from "effect/Effect"

const TOO_LONG = "put it in a file in a servant's workDir, and ask for that file to be read"

/** The message that a command's words make. A last `-` stands for standard input, which follows after a blank line. */
export const messageOf = Effect.fnUntraced(function* (words: ReadonlyArray<string>): Effect.fn.Return<string, Invalid> {
  const piped = words.at(-1) === "-"
  const typed = (piped ? words.slice(0, -1) : words).join(" ")
  const message = [typed, piped ? yield* readStandardInput(TOO_LONG) : ""].filter(Boolean).join("\n\n")
  if (!message.trim()) return yield* invalid("the message is empty", "give it in quotes, or pipe it in and write -")
  return message
})

/** `fix` says what to do if the input is too large. */
export const readStandardInput = Effect.fnUntraced(function* (fix: string): Effect.fn.Return<string, Invalid> {
  const chunks: Array<Buffer> = []
  let size = 0
  yield* Effect.promise(async () => {
    for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
      chunks.push(chunk)
      size += chunk.length
      if (size > limits.messageBytes) break
    }
  })
  if (size > limits.messageBytes) {
    return yield* invalid(`standard input is larger than the limit of ${limits.messageBytes / 2 ** 20} MiB`, fix)
  }
  return yield* Effect.fromResult(decodeText(Buffer.concat(chunks), "standard input"))
})
