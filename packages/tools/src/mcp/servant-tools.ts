// Which servers a servant has, and which of their tools.
import { clip } from "@village/core/chat/tool-result"
import { defuse } from "@village/core/delivery/envelope"
import { limits } from "@village/core/limits"
import { didYouMean } from "@village/core/problems/nearest"
import { quoted } from "@village/core/problems/problem"
import type { Servant } from "@village/core/workspace/workspace"
import { mcpPaths } from "@village/core/world/layout"
import { matchesTool, mayMatchUnder, mcpPatterns } from "@village/core/world/tool-names"
import type { TurnSetting } from "@village/runtime/state/turn"
import type { Tool } from "@village/runtime/tools/tool"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type { McpTools } from "./offer.ts"
import type { Server } from "./server.ts"
import { trackServers } from "./servers.ts"
import type { ListedTool } from "./tool-list.ts"
import { fullNameOf, isReadOnly, toolOf } from "./tools.ts"

/** Whether `enabledTools` could name any tool of this server, which is decided without starting it. */
export const mayUse = ({ enabledTools, command }: Servant, server: string): boolean =>
  !command && (enabledTools?.some((pattern) => mayMatchUnder(fullNameOf(server, ""), pattern)) ?? true)

const isNamed = (patterns: ReadonlyArray<string>, name: string): boolean =>
  patterns.some((pattern) => matchesTool(pattern, name))

/** A server's instructions are untrusted text, so the prompt says where they come from. */
const instructionsOf = (server: string, said: string): string =>
  `The MCP server \`${server}\` says this of using its tools:\n${defuse(clip(said, limits.noteChars))}`

interface Listing {
  readonly server: Server
  /** Undefined while the server is down. */
  readonly all: ReadonlyArray<ListedTool> | undefined
}

function warnOfUnknownTools({ servant, request }: TurnSetting, listings: ReadonlyArray<Listing>): void {
  const known = listings.flatMap(({ server, all = [] }) =>
    all.map(({ name }) => fullNameOf(server.settings.name, name)),
  )
  const down = listings.filter(({ all }) => !all).map(({ server }) => fullNameOf(server.settings.name, ""))
  for (const pattern of mcpPatterns(servant)) {
    if (known.some((name) => matchesTool(pattern, name)) || down.some((prefix) => mayMatchUnder(prefix, pattern)))
      continue
    const fix = didYouMean(pattern, known) ?? "check the names of the server and the tool"
    request.requester.onWarning?.(
      `${servant.id} has ${quoted(pattern)} in \`enabledTools\`, and no MCP server has such a tool: ${fix}`,
    )
  }
}

export function servantTools(scope: Scope.Scope): McpTools {
  const serversIn = trackServers(scope)
  const made = new WeakMap<ListedTool, Tool>()
  const checked = new WeakSet<Servant>()

  function offered({ enabledTools, readOnly }: Servant, server: Server, listed: ListedTool): ReadonlyArray<Tool> {
    const { name, includeTools, excludeTools } = server.settings
    if (!isNamed(includeTools, listed.name) || isNamed(excludeTools, listed.name)) return []
    if (enabledTools && !isNamed(enabledTools, fullNameOf(name, listed.name))) return []
    if (readOnly && !isReadOnly(server.settings, listed)) return []
    const tool = made.get(listed) ?? toolOf(server, listed)
    made.set(listed, tool)
    return [tool]
  }

  /** One server that is down does not stop a turn that may never need it. */
  const offerFrom = (server: Server, { servant, request, delivery }: TurnSetting) =>
    Effect.match(server.catalogue, {
      onSuccess: ({ tools: all, instructions: said }) => {
        const tools = all.flatMap((listed) => offered(servant, server, listed))
        const instructions = said && tools.length > 0 ? [instructionsOf(server.settings.name, said)] : []
        return { server, all, tools, instructions }
      },
      onFailure: ({ message }) => {
        const { name, file } = server.settings
        request.journal.append(delivery.step, { event: "mcp unavailable", agent: servant.id, server: name })
        request.requester.onWarning?.(`${file}: ${servant.id} goes on without the server \`${name}\`: ${message}`)
        return { server, all: undefined, tools: [], instructions: [] }
      },
    })

  return Effect.fnUntraced(function* (turn) {
    const lists = yield* Effect.forEach(mcpPaths(turn.servant.id), (file) => serversIn(turn.request.workspace, file))
    // The servant's own file comes last, so its server takes the place of the village's of the same name.
    const byName = new Map(lists.flat().map((server) => [server.settings.name, server]))
    const servers = [...byName.values()].filter(({ settings }) => mayUse(turn.servant, settings.name))
    const changes = () => servers.reduce((sum, server) => sum + server.changes(), 0)
    const before = changes()
    const offers = yield* Effect.forEach(servers, (server) => offerFrom(server, turn), { concurrency: "unbounded" })
    if (!checked.has(turn.servant)) warnOfUnknownTools(turn, offers)
    checked.add(turn.servant)
    return {
      tools: offers.flatMap(({ tools }) => tools),
      instructions: offers.flatMap(({ instructions }) => instructions).join("\n\n"),
      isStale: () => changes() !== before,
    }
  })
}
