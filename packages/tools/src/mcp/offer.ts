import { existsSync } from "node:fs"
import { Invalid } from "@village/core/problems/problem"
import { mcpPaths } from "@village/core/world/layout"
import { mcpPatterns } from "@village/core/world/tool-names"
import type { ChangingTools, ToolSources } from "@village/runtime/tools/tool"
import type { WorkspaceSource } from "@village/workspace/source"
import * as Effect from "effect/Effect"
import * as Scope from "effect/Scope"

export type McpTools = ToolSources["changing"]

const none = Effect.succeed<ChangingTools>({ tools: [], instructions: "" })

/** Servers end with the scope. Nothing of the client is loaded until a servant that has or names a server takes a turn. */
export const openMcp = Effect.fnUntraced(function* ({
  first,
  edition,
}: Pick<WorkspaceSource, "first" | "edition">): Effect.fn.Return<McpTools, Invalid, Scope.Scope> {
  /** By servant: the last edition of the folder in which it had none. */
  const lacking = new Map<string, number>()
  function hasMcpFile(servant: string): boolean {
    if (lacking.get(servant) === edition()) return false
    const found = mcpPaths(servant).some((file) => existsSync(`${first.dir}/${file}`))
    if (!found) lacking.set(servant, edition())
    return found
  }

  if (first.servants.keys().some(hasMcpFile)) {
    const { inspectMcp } = yield* Effect.promise(() => import("./inspect.ts"))
    const { problems } = inspectMcp(first)
    if (problems.length > 0) return yield* new Invalid({ problems })
  }
  const scope = yield* Scope.fork(yield* Effect.scope, "parallel")
  let loaded: Promise<McpTools> | undefined
  return (turn) => {
    if (!loaded && !hasMcpFile(turn.servant.id) && mcpPatterns(turn.servant).length === 0) return none
    const client = (loaded ??= import("./servant-tools.ts").then(({ servantTools }) => servantTools(scope)))
    return Effect.flatMap(
      Effect.promise(() => client),
      (toolsOf) => toolsOf(turn),
    )
  }
})
