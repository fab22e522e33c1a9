import { existsSync } from "node:fs"
import { Invalid } from "@village/core/problems/problem"
import type { Environment } from "@village/core/world/environment"
import { mcpPaths } from "@village/core/world/layout"
import type { Workspace } from "@village/core/world/workspace"
import * as Effect from "effect/Effect"
import * as Scope from "effect/Scope"
import type { Tool } from "../tools/tool.ts"
import type { Turn } from "../turns/turn.ts"

/** The MCP tools that a turn is offered. While a server runs, each of its tools stays the same object. */
export type McpTools = (turn: Turn) => Effect.Effect<ReadonlyArray<Tool>, Invalid>

const none = Effect.succeed([])

const hasMcpFile = ({ dir }: Workspace, servant: string): boolean =>
  mcpPaths(servant).some((file) => existsSync(`${dir}/${file}`))

/** Servers end with the scope. Nothing of the client is loaded until a servant that has an mcp.json takes a turn. */
export const openMcp = Effect.fnUntraced(function* (
  first: Workspace,
  env: Environment,
): Effect.fn.Return<McpTools, Invalid, Scope.Scope> {
  if (first.servants.keys().some((servant) => hasMcpFile(first, servant))) {
    const { inspectMcp } = yield* Effect.promise(() => import("./inspect.ts"))
    const { problems } = inspectMcp(first, env)
    if (problems.length > 0) return yield* new Invalid({ problems })
  }
  const scope = yield* Scope.fork(yield* Effect.scope, "parallel")
  let loaded: Promise<McpTools> | undefined
  return (turn) => {
    if (!loaded && !hasMcpFile(turn.request.workspace, turn.servant.id)) return none
    const client = (loaded ??= import("./servant-tools.ts").then(({ servantTools }) => servantTools(env, scope)))
    return Effect.flatMap(
      Effect.promise(() => client),
      (toolsOf) => toolsOf(turn),
    )
  }
})
