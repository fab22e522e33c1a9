// The tools that `enabledTools` governs, and who can have each.
import type { Workspace } from "@village/core/workspace/workspace"
import { ASK_USER, asksUser, BASH, matchesTool, namesBash } from "@village/core/world/tool-names"
import { askUserTool } from "@village/runtime/delivery/ask-user"
import type { Turn, TurnCall } from "@village/runtime/state/turn"
import { locking } from "@village/runtime/tools/folder-lock"
import type { Tool } from "@village/runtime/tools/tool"
import { bashTool } from "@village/tools/commands/bash-tool"
import { besideShell } from "@village/tools/commands/beside-shell"
import { RUN, runTool } from "@village/tools/commands/run-tool"
import { blackboardTool, roomLogTool } from "@village/tools/conversation/conversation-tools"
import { editTool, fileTools } from "@village/tools/files/file-tools"
import { rememberTool } from "@village/tools/files/remember-tool"
import { httpTool } from "@village/tools/http/http-tool"
import { skillTool } from "@village/tools/instructions/skill-tool"
import { ragTool } from "@village/tools/rag/rag-tool"
import * as Effect from "effect/Effect"

interface Offer {
  readonly tool: Tool<TurnCall>
  /** A servant with no `enabledTools` gets it. */
  readonly byDefault: boolean
}

type Holder = Pick<Turn, "servant" | "workDir"> & { readonly request: { readonly workspace: Workspace } }

function builtIn({ servant, workDir, request: { workspace } }: Holder): Array<Offer> {
  const offer = (when: boolean, byDefault: boolean, ...tools: Array<Tool<TurnCall>>): Array<Offer> =>
    when ? tools.map((tool) => ({ tool, byDefault })) : []
  return [
    ...(workDir === undefined ? [] : offer(true, true, ...fileTools.map(besideShell).map(locking))),
    ...offer(workDir !== undefined && !servant.readOnly, true, locking(besideShell(editTool))),
    ...offer(servant.ragSources.length > 0, true, ragTool),
    ...offer(servant.http.length > 0, true, httpTool(servant.http)),
    ...offer(true, false, rememberTool),
    ...offer(workDir !== undefined, false, locking(runTool(workspace, servant))),
    ...(workDir !== undefined && namesBash(servant) ? offer(true, false, locking(bashTool(workspace, servant))) : []),
    ...offer(servant.hearsRoomLog, true, roomLogTool),
    ...offer(servant.usesBlackboard, true, blackboardTool),
  ]
}

/** These are loaded only for a servant that names one. */
const GATE_TOOLS = ["completion_gate", "explorer_gate"]

export const builtInNames = (): Array<string> => [
  ...[...fileTools, editTool, httpTool([]), skillTool, ragTool, rememberTool].map(({ name }) => name),
  ...[roomLogTool, blackboardTool, askUserTool].map(({ name }) => name),
  RUN,
  BASH,
  ...GATE_TOOLS,
]

/** The built-in tools that this servant gets, and those of the person's own that it names. */
export function enabledTools(holder: Holder, ownTools: ReadonlyArray<Tool>): Effect.Effect<Array<Tool<TurnCall>>> {
  const patterns = holder.servant.enabledTools
  const offers = [...builtIn(holder), ...ownTools.map((tool) => ({ tool, byDefault: false }))]
  const isNamed = (name: string) => patterns?.some((pattern) => matchesTool(pattern, name))
  const tools = offers.filter(({ tool, byDefault }) => isNamed(tool.name) ?? byDefault).map(({ tool }) => tool)
  if (asksUser(holder.servant) && !tools.some(({ name }) => name === ASK_USER)) tools.push(askUserTool)
  // Its prompt lists its skills, so it needs this whatever `enabledTools` says.
  if (holder.servant.skills.length > 0 && !tools.some(({ name }) => name === skillTool.name)) tools.push(skillTool)
  if (!GATE_TOOLS.some(isNamed)) return Effect.succeed(tools)
  return Effect.map(
    Effect.promise(() => import("@village/gates/gate-run/gate-tools")),
    ({ gateTools }) => [...tools, ...gateTools.filter(({ name }) => isNamed(name))],
  )
}
