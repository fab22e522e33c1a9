// What `check` says of `notify`. A caller or person who is missing breaks no world.json: the edit that takes one out must
// apply at once, whatever still names them.
import { type JsonMistake, locate } from "@village/core/json/mistake"
import type { Workspace } from "@village/core/workspace/workspace"
import { WORLD_PATH } from "@village/core/world/layout"
import { referenceTo } from "@village/core/world/references"
import type { Inspection } from "@village/tools/commands/inspect"
import * as Result from "effect/Result"
import { signingKeyIn } from "../signatures/standard-webhooks.ts"

export function inspectReceivers({ world, files, env, callers, people }: Workspace): Inspection {
  const knownCaller = referenceTo("caller", "`callers`", [...callers.keys()])
  const knownPerson = referenceTo("person", "`people`", [...people.keys()])
  const problems: Array<JsonMistake> = []
  const warnings: Array<JsonMistake> = []
  for (const [index, { caller, person, secretEnv }] of world.notify.entries()) {
    const at = ["notify", index]
    problems.push(...knownCaller(caller, [...at, "caller"]), ...knownPerson(person, [...at, "person"]))
    const key = signingKeyIn(env, secretEnv)
    if (Result.isFailure(key)) warnings.push({ ...key.failure, at: [...at, "secretEnv"] })
  }
  const text = files[WORLD_PATH] ?? ""
  return { problems: locate(WORLD_PATH, text, problems), warnings: locate(WORLD_PATH, text, warnings) }
}
