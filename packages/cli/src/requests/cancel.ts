import { noSuchRequest } from "@village/store/journal/requests"
import { openRuntime } from "@village/village/open/open"
import * as Effect from "effect/Effect"
import { ExitCode } from "../program/exit-code.ts"
import type { Handler } from "../program/lazy.ts"
import { note, print, printJson } from "../terminal/output.ts"

export const cancel: Handler<{ readonly request: string; readonly json: boolean }> = Effect.fnUntraced(function* ({
  workspace,
  request,
  json,
}) {
  const result = yield* (yield* openRuntime(workspace)).cancel(request)
  if (!result) return yield* noSuchRequest(request)
  const { status } = result
  if (json) printJson(result)
  else if (status !== "running") print(status === "cancelled" ? "cancelled" : `it had already ended: ${status}`)
  if (status !== "running") return ExitCode.ok
  note(
    "Not cancelled yet: the process that runs it does not respond, and may be suspended (Ctrl-Z).\n",
    "The cancellation is stored, and takes effect when you continue that process (`fg`) or kill it.",
  )
  return ExitCode.failed
})
