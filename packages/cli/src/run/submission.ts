import fs from "node:fs"
import path from "node:path"
import { decodeJson } from "@village/core/json/decode"
import { type Invalid, invalid } from "@village/core/problems/problem"
import type { Submission } from "@village/core/requests/submission"
import { readText } from "@village/workspace/text-file"
import type * as Command from "effect/cli/Command"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import type { requestFlags } from "./flags.ts"

export type RequestFlags = Command.Command.Config.Infer<typeof requestFlags>

/** All of a submission but its message. Paths in flags are from the current folder. */
export const settingsOf = Effect.fnUntraced(function* (
  flags: RequestFlags,
): Effect.fn.Return<Omit<Submission, "message">, Invalid> {
  const { to, conversation, customer, fact, timeout, budget, maxCost } = flags
  const workDir = flags.workDir && path.resolve(flags.workDir)
  if (workDir && !fs.existsSync(`${workDir}/.`)) return yield* invalid(`--work-dir: there is no folder ${workDir}`)
  const schema = flags.schema === undefined ? undefined : yield* readSchema(flags.schema)
  return { to, conversation, customer, facts: fact, timeoutSecs: timeout, budget, maxCost, workDir, schema }
})

const JsonSchema = Schema.Record(Schema.String, Schema.NullOr(Schema.Unknown))

const readSchema = (file: string) =>
  Effect.flatMap(readText(file), (text) => Effect.fromResult(decodeJson(file, text, JsonSchema)))
