// What `check` says of the tools that world.json names. Which tools a program or an MCP server brings is not known here.
import { type Finding, locate, MOST_PROBLEMS } from "@village/core/json/finding"
import { didYouMean } from "@village/core/problems/nearest"
import { quoted } from "@village/core/problems/problem"
import { WORLD_PATH } from "@village/core/world/layout"
import type { Servant, Workspace } from "@village/core/world/workspace"
import * as Effect from "effect/Effect"
import type { Findings } from "../sandbox/inspect.ts"
import { edgeToolNames } from "../turns/kit.ts"
import { builtInNames, enabledTools, matchesTool } from "./built-in.ts"

export const inspectTools = Effect.fnUntraced(function* (workspace: Workspace): Effect.fn.Return<Findings> {
  const problems: Array<Finding> = []
  const warnings: Array<Finding> = []
  for (const [index, { id }] of workspace.world.agents.entries()) {
    const servant = workspace.servants.get(id)
    if (!servant || servant.command) continue
    const missing = yield* missingFirstTool(workspace, servant)
    if (missing) problems.push({ at: ["agents", index, "firstTool"], ...missing })
    for (const [place, pattern] of servant.enabledTools?.entries() ?? []) {
      const slip = warnings.length < MOST_PROBLEMS && slipIn(pattern)
      if (slip) warnings.push({ at: ["agents", index, "enabledTools", place], ...slip })
    }
  }
  const placed = (findings: ReadonlyArray<Finding>) =>
    findings.length > 0 ? locate(WORLD_PATH, workspace.files[WORLD_PATH] ?? "", findings) : []
  return { problems: placed(problems), warnings: placed(warnings) }
})

const missingFirstTool = Effect.fnUntraced(function* (workspace: Workspace, servant: Servant) {
  const { id, firstTool } = servant
  if (firstTool === undefined || firstTool.startsWith("mcp__")) return undefined
  // `--work-dir` can give it a folder.
  const enabled = yield* enabledTools({ servant, workDir: servant.workDir ?? "." }, [])
  const offered = [...edgeToolNames(workspace, servant), ...enabled.map(({ name }) => name)]
  if (offered.includes(firstTool)) return undefined
  const meant = didYouMean(firstTool, offered)
  const namesIt = (pattern: string) => pattern === firstTool || (!meant && matchesTool(pattern, firstTool))
  const mayBeOwn = !builtInNames().includes(firstTool) && servant.enabledTools?.some(namesIt)
  const fix = meant ?? "give it that tool, with `connectedAgents` or `enabledTools`"
  return mayBeOwn ? undefined : { message: `\`${id}\` has no tool ${quoted(firstTool)} to begin with`, fix }
})

function slipIn(pattern: string): Omit<Finding, "at"> | undefined {
  const names = builtInNames()
  const fix = names.some((name) => matchesTool(pattern, name)) ? undefined : didYouMean(pattern, names)
  return fix === undefined ? undefined : { message: `there is no built-in tool ${quoted(pattern)}`, fix }
}
