// What is wrong with the tools that world.json names. An MCP server's own list is not known until it is started.
import { type JsonMistake, locate } from "@village/core/json/mistake"
import { didYouMean } from "@village/core/problems/nearest"
import { type Problem, quoted } from "@village/core/problems/problem"
import { settingsThatProgramsIgnore } from "@village/core/workspace/ignored-settings"
import type { Servant, Workspace } from "@village/core/workspace/workspace"
import { WORLD_PATH } from "@village/core/world/layout"
import { matchesTool, mayMatchUnder } from "@village/core/world/tool-names"
import { edgeToolNames } from "@village/runtime/turns/setup"
import * as Effect from "effect/Effect"
import { builtInNames, enabledTools } from "./built-in.ts"

const placed = ({ files }: Workspace, mistakes: ReadonlyArray<JsonMistake>): Array<Problem> =>
  locate(WORLD_PATH, files[WORLD_PATH] ?? "", mistakes)

/** The servants that are models, each with its place in world.json. */
const modelServants = ({ world, servants }: Workspace): Array<{ servant: Servant; at: JsonMistake["at"] }> =>
  world.agents.flatMap(({ id, command }, index) =>
    command ? [] : { servant: servants.get(id)!, at: ["agents", index] },
  )

export const missingFirstTools = Effect.fnUntraced(function* (workspace: Workspace): Effect.fn.Return<Array<Problem>> {
  const mistakes: Array<JsonMistake> = []
  for (const { servant, at } of modelServants(workspace)) {
    const missing = yield* missingFirstTool(workspace, servant)
    if (missing) mistakes.push({ at: [...at, "firstTool"], ...missing })
  }
  return placed(workspace, mistakes)
})

const missingFirstTool = Effect.fnUntraced(function* (workspace: Workspace, servant: Servant) {
  const { id, firstTool } = servant
  if (firstTool === undefined || firstTool.startsWith("mcp__")) return undefined
  // `--work-dir` can give it a folder.
  const enabled = yield* enabledTools({ servant, workDir: servant.workDir ?? ".", request: { workspace } }, [])
  const offered = [...edgeToolNames(workspace, servant), ...enabled.map(({ name }) => name)]
  if (offered.includes(firstTool)) return undefined
  const meant = didYouMean(firstTool, offered)
  const namesIt = (pattern: string) => pattern === firstTool || (!meant && matchesTool(pattern, firstTool))
  const mayBeOwn = !builtInNames().includes(firstTool) && servant.enabledTools?.some(namesIt)
  const fix = meant ?? "give it that tool, with `connectedAgents` or `enabledTools`"
  return mayBeOwn ? undefined : { message: `\`${id}\` has no tool ${quoted(firstTool)} to begin with`, fix }
})

/** Settings that give a servant no tool. `own` names the tools of the program that has opened the village, if one has. */
export function idleToolSettings(workspace: Workspace, own: ReadonlyArray<string>): Array<Problem> {
  const names = [...builtInNames(), ...own]
  const unknown = modelServants(workspace).flatMap(({ servant, at }) =>
    (servant.enabledTools ?? []).flatMap((pattern, index): Array<JsonMistake> => {
      const matches = (name: string): boolean => matchesTool(pattern, name)
      if (mayMatchUnder("mcp__", pattern) || names.some(matches) || edgeToolNames(workspace, servant).some(matches))
        return []
      const fix = didYouMean(pattern, names) ?? "take it out, unless a program brings it through the library"
      return [{ at: [...at, "enabledTools", index], message: `there is no tool ${quoted(pattern)}`, fix }]
    }),
  )
  const unusedLists = modelServants(workspace).flatMap(({ servant: { id, http, enabledTools }, at }) => {
    if (http.length === 0 || (enabledTools ?? ["*"]).some((pattern) => matchesTool(pattern, "http"))) return []
    const message = `\`${id}\` has an \`http\` list, but not the tool`
    return { at: [...at, "http"], onKey: true, message, fix: 'add "http" to its `enabledTools`' }
  })
  return placed(workspace, [...unknown, ...unusedLists, ...settingsThatProgramsIgnore(workspace.world)])
}
