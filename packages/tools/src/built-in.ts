// The tools that `enabledTools` governs, and who can have each.
import * as Effect from "effect/Effect"
import type { Turn, TurnCall } from "@village/runtime/turns/turn"
import { blackboardTool, roomLogTool } from "./conversation/conversation-tools.ts"
import { fileTools } from "./files/file-tools.ts"
import { locking } from "./folder-lock.ts"
import { ragTool } from "./rag/rag-tool.ts"
import { rememberTool } from "./files/remember.ts"
import { runTool } from "./commands/run.ts"
import type { Tool } from "@village/runtime/tools/tool"

interface Offer {
  readonly tool: Tool<TurnCall>
  /** A servant with no `enabledTools` gets it. */
  readonly byDefault: boolean
}

type Holder = Pick<Turn, "servant" | "workDir">

function builtIn({ servant, workDir }: Holder): Array<Offer> {
  const offer = (when: boolean, byDefault: boolean, ...tools: Array<Tool<TurnCall>>): Array<Offer> =>
    when ? tools.map((tool) => ({ tool, byDefault })) : []
  return [
    ...(workDir === undefined ? [] : offer(true, true, ...fileTools.map(locking))),
    ...offer(servant.ragSources.length > 0, true, ragTool),
    ...offer(true, false, rememberTool),
    ...offer(workDir !== undefined, false, locking(runTool)),
    ...offer(servant.hearsRoomLog, true, roomLogTool),
    ...offer(servant.usesBlackboard, true, blackboardTool),
  ]
}

/** These are loaded only for a servant that names one. */
const GATE_TOOLS = ["completion_gate", "explorer_gate"]

export const builtInNames = (): Array<string> => [
  ...[...fileTools, ragTool, rememberTool, runTool, roomLogTool, blackboardTool].map(({ name }) => name),
  ...GATE_TOOLS,
]

/**
 * In a pattern, `*` is any run of characters and `?` is any one. A server chooses its tools' names, so this is no regular
 * expression, which would try every way of sharing a long name among the stars.
 */
export function matchesTool(pattern: string, name: string): boolean {
  const [first = "", ...others] = pattern.split("*")
  const last = others.pop()
  const isAt = (piece: string, at: number) => piece.split("").every((char, n) => char === "?" || char === name[at + n])
  if (last === undefined) return name.length === first.length && isAt(first, 0)

  const end = name.length - last.length
  let at = first.length
  // The earliest place for each piece leaves the most room for the rest.
  for (const piece of others) {
    while (at <= end && !isAt(piece, at)) at++
    at += piece.length
  }
  return at <= end && isAt(first, 0) && isAt(last, end)
}

/** Whether the pattern could match a name that begins with `prefix`. */
export function mayMatchUnder(prefix: string, pattern: string): boolean {
  const fixed = pattern.replace(/[*?].*/, "")
  return fixed.startsWith(prefix) || (fixed !== pattern && prefix.startsWith(fixed))
}

/** The patterns in `enabledTools` that name an MCP server. `mcp__*` names none, and may rightly match nothing. */
export const mcpPatterns = ({ enabledTools = [] }: Pick<Turn["servant"], "enabledTools">): Array<string> =>
  enabledTools.filter((pattern) => /^mcp__[^*?]/.test(pattern))

/** The built-in tools that this servant gets, and those of the person's own that it names. */
export function enabledTools(holder: Holder, ownTools: ReadonlyArray<Tool>): Effect.Effect<Array<Tool<TurnCall>>> {
  const patterns = holder.servant.enabledTools
  const offers = [...builtIn(holder), ...ownTools.map((tool) => ({ tool, byDefault: false }))]
  const isNamed = (name: string) => patterns?.some((pattern) => matchesTool(pattern, name))
  const tools = offers.filter(({ tool, byDefault }) => isNamed(tool.name) ?? byDefault).map(({ tool }) => tool)
  if (!GATE_TOOLS.some(isNamed)) return Effect.succeed(tools)
  return Effect.map(
    Effect.promise(() => import("@village/gates/gates/gate-tools")),
    ({ gateTools }) => [...tools, ...gateTools.filter(({ name }) => isNamed(name))],
  )
}
