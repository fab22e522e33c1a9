import { randomBytes } from "node:crypto"
import * as Effect from "effect/Effect"
import { ExitCode, exitCodeOf } from "../program/exit-code.ts"
import type { Handler } from "../program/lazy.ts"
import { nextCtrlC } from "../program/signals.ts"
import { openForCommand } from "../run/open.ts"
import { send } from "../run/send.ts"
import { type RequestFlags, settingsOf } from "../run/submission.ts"
import { note, styled } from "../terminal/output.ts"
import { pipedLines, typedLines, untilNextLine } from "./lines.ts"

const HELP = `/to ID   send what follows to this servant or judge; /to alone returns to the reception
/new     start a new conversation
/exit    leave, as Ctrl-D does
End a line with \\ to go on to another. Ctrl-C cancels the request that is running.`

const newName = (): string => `chat-${randomBytes(4).toString("hex")}`

export const chat: Handler<RequestFlags> = Effect.fnUntraced(function* ({ workspace, ...flags }) {
  const settings = yield* settingsOf(flags)
  const village = yield* openForCommand(workspace, { log: flags.log, watch: true })
  const atKeyboard = process.stdin.isTTY
  const next = atKeyboard ? typedLines() : yield* pipedLines
  const form = process.stdout.isTTY && !settings.schema ? "stream" : "whole"
  let { to, conversation = newName() } = settings
  let code: ExitCode = ExitCode.ok

  const greet = () => atKeyboard && note(styled("dim", `Conversation ${conversation}. /help lists the commands.`))
  const ask = (message: string, onAnswer?: () => void) =>
    send(village, { ...settings, to, conversation, message }, form, onAnswer)

  greet()
  for (let message = yield* next; message !== undefined; message = yield* next) {
    const [, command, argument] = /^\/(help|to|new|exit|quit)(?: +(\S+))?$/.exec(message.trim()) ?? []
    if (command === "exit" || command === "quit") break
    if (command === "help") note(HELP)
    else if (command === "to") to = argument
    else if (command === "new") {
      conversation = newName()
      greet()
    } else if (!message.trim()) continue
    else if (atKeyboard) {
      // A person can fix a mistake and try again, so nothing here ends the conversation.
      const sent = message
      yield* untilNextLine((onAnswer) =>
        Effect.raceFirst(ask(sent, onAnswer), nextCtrlC).pipe(
          Effect.catch((error) => Effect.sync(() => note(error.message))),
        ),
      )
      note()
    } else code = exitCodeOf[(yield* ask(message)).status] || code
  }
  if (atKeyboard) note(styled("dim", `\nTo go on later: village chat --conversation ${conversation}`))
  return code
})
