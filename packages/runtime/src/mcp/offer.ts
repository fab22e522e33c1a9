import { existsSync } from "node:fs"
import type { Invalid } from "@village/core/problems/problem"
import type { Environment } from "@village/core/world/environment"
import { mcpPaths } from "@village/core/world/layout"
import * as Effect from "effect/Effect"
import * as Scope from "effect/Scope"
import type { Tool } from "../tools/tool.ts"
import type { Turn } from "../turns/turn.ts"

/** The MCP tools that a turn is offered. While a server runs, each of its tools stays the same object. */
export type McpTools = (turn: Turn) => Effect.Effect<ReadonlyArray<Tool>, Invalid>

const none = Effect.succeed([])

/** Servers end with the scope. Nothing of the client is loaded until a servant that has an mcp.json takes a turn. */
export const openMcp = Effect.fnUntraced(function* (env: Environment): Effect.fn.Return<McpTools, never, Scope.Scope> {
  const scope = yield* Scope.fork(yield* Effect.scope, "parallel")
  let loaded: Promise<McpTools> | undefined
  return (turn) => {
    const { dir } = turn.request.workspace
    if (!loaded && !mcpPaths(turn.servant.id).some((file) => existsSync(`${dir}/${file}`))) return none
    const client = (loaded ??= import("./servant-tools.ts").then(({ servantTools }) => servantTools(env, scope)))
    return Effect.flatMap(
      Effect.promise(() => client),
      (toolsOf) => toolsOf(turn),
    )
  }
})
