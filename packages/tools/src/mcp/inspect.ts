// What `check` and `doctor` say of a village's MCP servers. None is started.
import path from "node:path"
import type { Problem } from "@village/core/problems/problem"
import type { Environment } from "@village/core/world/environment"
import { mcpPaths } from "@village/core/world/layout"
import type { Workspace } from "@village/core/workspace/workspace"
import * as Result from "effect/Result"
import type { Findings } from "../commands/inspect.ts"
import { readTextSync } from "@village/workspace/text-file"
import { mayUse } from "./servant-tools.ts"
import { parseServers, type ServerSettings } from "./settings.ts"
import { fillIn } from "./variables.ts"

export function inspectMcp(
  workspace: Workspace,
  env: Environment,
): Findings & { readonly servers: ReadonlyArray<ServerSettings> } {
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
      const filled = fillIn(server, workspace, env)
      servers.push(server)
      if (Result.isFailure(filled))
        warnings.push({ path: file, message: `\`${name}\` cannot start: ${filled.failure}` })
      if (!users.some(({ servant }) => mayUse(servant, name))) {
        const fix = `add "mcp__${name}__*" to a servant's \`enabledTools\``
        warnings.push({ path: file, message: `no servant gets the tools of \`${name}\``, fix })
      }
    }
  }
  return { problems, warnings, servers }
}
