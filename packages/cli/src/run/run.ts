import { readUploads } from "@village/workspace/uploads"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import { exitCodeOf } from "../program/exit-code.ts"
import type { Handler } from "../program/lazy.ts"
import { messageOf } from "../program/message.ts"
import { openForCommand } from "./open.ts"
import { send } from "./send.ts"
import { type RequestFlags, settingsOf } from "./submission.ts"

interface Input extends RequestFlags {
  readonly words: ReadonlyArray<string>
  readonly attach: ReadonlyArray<string>
  readonly stream: Option.Option<boolean>
  readonly requireComplete: boolean
  readonly requireChecks: boolean
  readonly staged: boolean
  readonly json: boolean
}

export const run: Handler<Input> = Effect.fnUntraced(function* ({
  workspace,
  words,
  attach,
  stream,
  requireComplete,
  staged,
  json,
  ...flags
}) {
  const settings = yield* settingsOf(flags)
  const requireChecks = flags.requireChecks || staged
  if (requireChecks && !requireComplete && words.length === 0 && attach.length === 0) {
    const checks = yield* Effect.promise(() => import("../gates/checks.ts"))
    return yield* checks.requireChecks({ workspace, staged, workDir: settings.workDir, json })
  }
  const attachments = yield* readUploads(attach)
  const message = words.length === 0 && attach.length > 0 ? "" : yield* messageOf(words)
  const village = yield* openForCommand(workspace, { log: flags.log })
  // An answer that must meet a schema may yet be repaired, so it is not shown early unless that is asked for.
  const streams = Option.getOrElse(stream, () => process.stdout.isTTY && !settings.schema)
  const result = yield* send(
    village,
    { ...settings, message, attachments, requireComplete, ...(requireChecks && { requireChecks, staged }) },
    { form: json ? "json" : streams ? "stream" : "whole" },
  )
  return exitCodeOf(result)
})
