// schedules.json: its shape, and its mistakes.
import { decodeJson } from "@village/core/json/decode"
import { locate } from "@village/core/json/mistake"
import { parseJson } from "@village/core/json/syntax"
import { TimeZone } from "@village/core/world/fields"
import { Trigger } from "@village/core/world/triggers"
import * as Result from "effect/Result"
import * as Schema from "effect/Schema"
import { entriesOf, ignoredKeys, type TriggerFile, triggerMistakes } from "../triggers/file.ts"
import { KINDS, Recurrence, type Timing, timingOf } from "./recurrence.ts"

const PATH = "schedules.json"

const Entry = Schema.Struct({
  ...Trigger.fields,
  recurrence: Recurrence.annotateKey({ description: 'when it runs, such as "0 9 * * mon-fri"' }),
  timeZone: Schema.optionalKey(TimeZone),
})
const Entries = Schema.Array(Entry)
const File = Schema.Union([Entries, Schema.Struct({ schedules: Entries })]).annotate({
  expected: "a list of schedules",
})

export type Schedule = typeof Entry.Type & { readonly timing: Timing }

export const schedulesFile: TriggerFile<Schedule> = {
  path: PATH,
  parse(text, { workspace, timeZone } = {}) {
    const check = (file: typeof File.Type) => triggerMistakes("schedule", entriesOf(file, "schedules"), workspace)
    return Result.map(decodeJson(PATH, text, File, { check }), (file) =>
      entriesOf(file, "schedules").map(([entry]) => ({
        ...entry,
        timing: timingOf(entry.recurrence, entry.timeZone ?? timeZone),
      })),
    )
  },
  warnings(text) {
    const file = Result.getOrThrow(parseJson(PATH, text)) as typeof File.Encoded
    const mistakes = entriesOf(file, "schedules").flatMap(([entry, at]) => {
      const { recurrence } = entry
      const within =
        typeof recurrence === "string" ? [] : ignoredKeys(recurrence, KINDS[recurrence.kind], [...at, "recurrence"])
      return [...ignoredKeys(entry, Entry, at), ...within]
    })
    return locate(PATH, text, mistakes)
  },
}
