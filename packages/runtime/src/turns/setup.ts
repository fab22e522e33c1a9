// What a servant is given for a turn: its system prompt and its tools.
import { estimateTokens } from "@village/core/budget/price"
import type { ChatMessage, ToolSpec } from "@village/core/chat/chat-model"
import { didYouMean } from "@village/core/problems/nearest"
import { type Invalid, invalid } from "@village/core/problems/problem"
import { colleaguesOf, systemPrompt } from "@village/core/prompt/system-prompt"
import { judgeStatus } from "@village/core/workspace/judge-status"
import type { Servant, Workspace } from "@village/core/workspace/workspace"
import * as Effect from "effect/Effect"
import * as Function from "effect/Function"
import { askTool, judgeTool, judgeToolName, transferTool } from "../delivery/delivery-tools.ts"
import { planTool } from "../delivery/plan-tool.ts"
import type { TurnCall, TurnSetting } from "../state/turn.ts"
import { withinToolLimit } from "../tools/overflow.ts"
import { specOf } from "../tools/parameters.ts"
import type { ChangingTools, Tool, ToolSources } from "../tools/tool.ts"

export interface ModelSetup {
  readonly system: ChatMessage
  readonly tools: ReadonlyMap<string, Tool<TurnCall>>
  readonly specs: ReadonlyArray<ToolSpec>
  /** Of the prompt and the tools, estimated. */
  readonly tokens: number
  /** The tool that the turn must begin with. A judge that is not active has none to insist on. */
  readonly firstTool: string | undefined
  /** Whether its tools have changed since the turn was given these. */
  readonly isStale?: () => boolean
}

const mayTransfer = ({ servant, delivery }: TurnSetting): boolean => servant.allowHandoff && delivery.answers === "user"

/** `connectedAgents`, split in two: servants give the handoff tools, and active judges give theirs. */
function deliveryTools(
  workspace: Workspace,
  servant: Servant,
  transfers: boolean,
  hasFiles = false,
): Array<Tool<TurnCall>> {
  const colleagues = colleaguesOf(workspace, servant)
  const judges = [...new Set(servant.connectedAgents)].flatMap((id) => {
    const judge = workspace.judges.get(id)
    const status = judge && judgeStatus(workspace, judge)
    return judge && status?.status === "active" ? [judgeTool(workspace, judge, status.file, hasFiles)] : []
  })
  return [
    ...judges,
    ...colleagues.map((colleague) => askTool(colleague, hasFiles)),
    ...(colleagues.length >= 2 ? [planTool(colleagues, hasFiles)] : []),
    ...(transfers ? colleagues.map((colleague) => transferTool(colleague, hasFiles)) : []),
  ]
}

/** The tools that its edges stand for, with those that a turn may lack: a transfer, and an inactive judge's. */
export const edgeToolNames = (workspace: Workspace, servant: Servant): Array<string> => [
  ...deliveryTools(workspace, servant, servant.allowHandoff).map(({ name }) => name),
  ...servant.connectedAgents.filter((id) => workspace.judges.has(id)).map(judgeToolName),
]

function makeSetup(
  { request: { workspace }, servant, workDir }: TurnSetting,
  offered: ReadonlyArray<Tool<TurnCall>>,
  instructions: string,
): ModelSetup {
  const tools = new Map(offered.map((tool) => [tool.name, tool]))
  const specs = [...tools.values()].filter((tool) => !tool.unlisted).map(specOf)
  const text = [systemPrompt(workspace, servant, workDir !== undefined), instructions].filter(Boolean).join("\n\n")
  const { firstTool } = servant
  return {
    system: { role: "system", text },
    tools,
    specs,
    tokens: estimateTokens(text) + estimateTokens(JSON.stringify(specs)) + 8 * (specs.length + 1),
    firstTool: firstTool !== undefined && tools.has(firstTool) ? firstTool : undefined,
  }
}

const prepare = Effect.fnUntraced(function* (
  turn: TurnSetting,
  sources: ToolSources,
  changing: ChangingTools,
): Effect.fn.Return<ModelSetup, Invalid> {
  const { servant } = turn
  const { workspace } = turn.request
  const tools = [
    ...deliveryTools(workspace, servant, mayTransfer(turn), turn.files !== undefined),
    ...(yield* sources.fixed(turn)),
  ]
  const setup = makeSetup(
    turn,
    [...tools, ...withinToolLimit(turn, changing.tools, tools.length)],
    changing.instructions,
  )
  const { firstTool } = servant
  // To go on without it would let the model skip what the tool is there to enforce.
  if (firstTool !== undefined && !setup.firstTool && !edgeToolNames(workspace, servant).includes(firstTool)) {
    const fix = didYouMean(firstTool, setup.tools.keys()) ?? "see `village check`"
    return yield* invalid(`its firstTool \`${firstTool}\` is not among its tools`, fix)
  }
  return setup
})

const isSameOffer = (a: ChangingTools, b: ChangingTools): boolean =>
  a.instructions === b.instructions &&
  a.tools.length === b.tools.length &&
  a.tools.every((tool, index) => tool === b.tools[index])

/** Each setup is made once per workspace, so that it stays the same to the byte and providers can reuse its encoding. */
export function modelSetups(sources: ToolSources): (turn: TurnSetting) => Effect.Effect<ModelSetup, Invalid> {
  const madeFor = Function.memoize<Workspace, Map<string, { setup: ModelSetup; changing: ChangingTools }>>(
    () => new Map(),
  )
  return (turn) =>
    Effect.flatMapEager(sources.changing(turn), (changing) => {
      const made = madeFor(turn.request.workspace)
      const key = `${turn.servant.id} ${mayTransfer(turn)} ${turn.workDir !== undefined} ${turn.files !== undefined}`
      const last = made.get(key)
      const { isStale } = changing
      const setup =
        last && isSameOffer(last.changing, changing)
          ? Effect.succeed(last.setup)
          : Effect.tap(prepare(turn, sources, changing), (fresh) =>
              Effect.sync(() => made.set(key, { setup: fresh, changing })),
            )
      return isStale ? Effect.map(setup, (shared) => ({ ...shared, isStale })) : setup
    })
}
