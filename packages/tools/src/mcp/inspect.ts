// What `check` and `doctor` say of a village's MCP servers. None is started.
import path from "node:path"
import { didYouMean } from "@village/core/problems/nearest"
import { type Problem, quoted } from "@village/core/problems/problem"
import type { Workspace } from "@village/core/workspace/workspace"
import { mcpPaths, WORLD_PATH } from "@village/core/world/layout"
import { mayMatchUnder, mcpPatterns } from "@village/core/world/tool-names"
import { readTextSync } from "@village/workspace/text-file"
import * as Result from "effect/Result"
import type { Inspection } from "../commands/inspect.ts"
import { mayUse } from "./servant-tools.ts"
import { parseServers, type ServerSettings } from "./settings.ts"
import { fullNameOf } from "./tools.ts"
import { fillIn } from "./variables.ts"

export function inspectMcp(workspace: Workspace): Inspection & { readonly servers: ReadonlyArray<ServerSettings> } {
  const problems: Array<Problem> = []
  const warnings: Array<Problem> = []
  const servers: Array<ServerSettings> = []
  const uses = [...workspace.servants.values()].flatMap((servant) =>
    mcpPaths(servant.id).map((file) => ({ file, servant })),
  )

  for (const [file, users] of Map.groupBy(uses, (use) => use.file)) {
    const parsed = Result.flatMap(readTextSync(path.join(workspace.dir, file), file), (text = "") =>
      parseServers(file, text),
    )
    if (Result.isFailure(parsed)) problems.push(...parsed.failure.problems)
    for (const server of Result.getOrElse(parsed, () => [])) {
      const { name } = server
      const filled = fillIn(server, workspace)
      servers.push(server)
      if (Result.isFailure(filled))
        warnings.push({ path: file, message: `\`${name}\` cannot start: ${filled.failure}` })
      if (!users.some(({ servant }) => mayUse(servant, name))) {
        const fix = `add "mcp__${name}__*" to a servant's \`enabledTools\``
        warnings.push({ path: file, message: `no servant gets the tools of \`${name}\``, fix })
      }
    }
  }
  if (problems.length === 0) warnings.push(...unknownServers(workspace, servers))
  return { problems, warnings, servers }
}

function unknownServers({ servants }: Workspace, servers: ReadonlyArray<ServerSettings>): Array<Problem> {
  return [...servants.values()].flatMap((servant) => {
    const names = servers.filter(({ file }) => mcpPaths(servant.id).includes(file)).map(({ name }) => name)
    return mcpPatterns(servant)
      .filter((pattern) => !names.some((name) => mayMatchUnder(fullNameOf(name, ""), pattern)))
      .map((pattern) => ({
        path: WORLD_PATH,
        message: `\`${servant.id}\` has ${quoted(pattern)} in \`enabledTools\`, and no such MCP server`,
        fix: didYouMean(pattern.split("__")[1] ?? "", names) ?? "add the server to mcp.json, or enable it there",
      }))
  })
}
