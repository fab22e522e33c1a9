import type { ChatCall, Script } from "./replies.ts"

/** The last line of a message that is nothing but words, and so neither the runtime's own nor a file's. */
export function wordsOf({ message }: ChatCall): string {
  const parts: ReadonlyArray<{ text?: string }> = Array.isArray(message) ? message : [{ text: message }]
  return parts.flatMap(({ text = "" }) => text.split("\n")).findLast((line) => /^[a-z ]+$/i.test(line)) ?? ""
}

/** Answers "hello" with "Re: hello", in two pieces. */
export const echo: Script = (call) => ({ text: ["Re: ", wordsOf(call)], usage: { input: 7, output: 3 } })
