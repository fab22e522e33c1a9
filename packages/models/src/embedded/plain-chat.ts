// A conversation as a very small model can follow it: people's words and its own, without tool calls or markings.
import type { ChatMessage } from "@village/core/chat/chat-model"
import { line } from "@village/core/delivery/envelope"
import { Language } from "@village/core/world/world"
import type { Prompt } from "./inference/jobs.ts"

/** How the runtime's own lines begin. Such a model answers them in place of the message. */
const MARKINGS = Language.literals.flatMap((language) =>
  [line(language, "sender", "\0"), line(language, "verdict", "\0", ""), line(language, "time", "\0")].map((marking) =>
    marking.slice(0, marking.indexOf("\0")),
  ),
)

export const unmarked = (text: string): string =>
  text
    .split("\n")
    .filter((row) => !MARKINGS.some((marking) => row.startsWith(marking)))
    .join("\n")
    .trim()

export const plainChat = (messages: ReadonlyArray<ChatMessage>): Prompt["messages"] =>
  messages.flatMap(({ role, text }) => {
    if (role === "tool") return [{ role: "user", content: `The tool gave this result:\n${text}` }]
    return text ? [{ role, content: role === "user" ? unmarked(text) : text }] : []
  })
