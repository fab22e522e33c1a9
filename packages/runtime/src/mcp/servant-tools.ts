// Which servers a servant has, and which of their tools.
import type { Tool as Listed } from "@modelcontextprotocol/client"
import type { Invalid } from "@village/core/problems/problem"
import type { Environment } from "@village/core/world/environment"
import { mcpPaths } from "@village/core/world/layout"
import type { Servant } from "@village/core/world/workspace"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { matchesTool } from "../tools/built-in.ts"
import type { Tool } from "../tools/tool.ts"
import type { Turn } from "../turns/turn.ts"
import type { Server } from "./server.ts"
import { trackServers } from "./servers.ts"
import { fullNameOf, isReadOnly, toolOf } from "./tools.ts"

/** Whether `enabledTools` could name any tool of this server, which is decided without starting it. */
export function mayUse({ enabledTools, command }: Servant, server: string): boolean {
  const prefix = fullNameOf(server, "")
  const couldMatch = (pattern: string) => {
    const fixed = pattern.replace(/[*?].*/, "")
    return fixed.startsWith(prefix) || (fixed !== pattern && prefix.startsWith(fixed))
  }
  return !command && (enabledTools?.some(couldMatch) ?? true)
}

export function servantTools(
  env: Environment,
  scope: Scope.Scope,
): (turn: Turn) => Effect.Effect<ReadonlyArray<Tool>, Invalid> {
  const serversIn = trackServers(env, scope)
  const made = new WeakMap<Listed, Tool>()

  function offered({ enabledTools, readOnly }: Servant, server: Server, listed: Listed): ReadonlyArray<Tool> {
    const name = fullNameOf(server.settings.name, listed.name)
    if (enabledTools && !enabledTools.some((pattern) => matchesTool(pattern, name))) return []
    if (readOnly && !isReadOnly(server.settings, listed)) return []
    const tool = made.get(listed) ?? toolOf(server, listed)
    made.set(listed, tool)
    return [tool]
  }

  /** One server that is down does not stop a turn that may never need it. */
  const toolsFrom = (server: Server, { servant, request, delivery }: Turn) =>
    Effect.match(server.tools, {
      onSuccess: (tools) => tools.flatMap((listed) => offered(servant, server, listed)),
      onFailure: ({ message }) => {
        const { name, file } = server.settings
        request.trail.append(delivery.step, { event: "mcp unavailable", agent: servant.id, server: name })
        request.attendant.onWarning?.(`${file}: ${servant.id} goes on without the server \`${name}\`: ${message}`)
        return []
      },
    })

  return Effect.fnUntraced(function* (turn) {
    const lists = yield* Effect.forEach(mcpPaths(turn.servant.id), (file) => serversIn(turn.request.workspace, file))
    // The servant's own file comes last, so its server takes the place of the village's of the same name.
    const byName = new Map(lists.flat().map((server) => [server.settings.name, server]))
    const servers = [...byName.values()].filter(({ settings }) => mayUse(turn.servant, settings.name))
    return (yield* Effect.forEach(servers, (server) => toolsFrom(server, turn), { concurrency: "unbounded" })).flat()
  })
}
