import type { EventRecord } from "@village/core/events/event"
import { logLine } from "@village/core/events/log-line"
import type { Invalid } from "@village/core/problems/problem"
import type { Village } from "@village/runtime/requests/village"
import { type OpenOptions, openRuntime } from "@village/village/open/open"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { note, styled, warn } from "../terminal/output.ts"
import { noteAutoChoices } from "./auto-notice.ts"

/** Opens the village for a command, and says on standard error what a person should know. `log` adds every event. */
export const openForCommand = Effect.fnUntraced(function* (
  dir: string,
  { log, ...options }: OpenOptions & { readonly log: boolean },
): Effect.fn.Return<Village["Service"], Invalid, Scope.Scope> {
  const village = yield* openRuntime(dir, {
    onEvent: log ? (record) => note(styled("dim", logLine(record))) : warnOfInactiveJudge,
    onBroken: (file, { message }) => warn(`${file} is broken, so its last good version stays in use\n${message}`),
    onWarning: warn,
    ...options,
  })
  noteAutoChoices(village.source.first)
  return village
})

function warnOfInactiveJudge(record: EventRecord): void {
  if (record.event !== "judge disabled" || record.reason === "disabled") return
  warn(`the judge \`${record.judge}\` is not active (${record.reason}): see \`village check\``)
}
