// The call that each servant's turn would begin with: its prompt, its tools and its `firstTool`. No tool is run.
import { wantedCap } from "@village/core/budget/budget"
import path from "node:path"
import type { ChatEndpoint, ChatRequest } from "@village/core/chat/chat-model"
import type { Invalid } from "@village/core/problems/problem"
import { tokensOf } from "@village/core/prompt/transcript"
import type { Servant, Workspace } from "@village/core/workspace/workspace"
import { inputRoom } from "@village/runtime/calls/call-model"
import { endpointsOf } from "@village/runtime/models/endpoints"
import type { Models } from "@village/runtime/models/models"
import type { TurnSetting } from "@village/runtime/state/turn"
import { type ModelSetup, modelSetups } from "@village/runtime/turns/setup"
import { withInstructions } from "@village/tools/instructions/with-instructions"
import { type McpTools, openMcp } from "@village/tools/mcp/offer"
import { enabledTools } from "@village/village/tools/built-in"
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import type * as Scope from "effect/Scope"

export const GREETING = "Hello."

/** Fails with what would go wrong in a turn. */
type Trial = (models: Models, endpoint: ChatEndpoint) => Effect.Effect<void, string>

const settingOf = (workspace: Workspace, servant: Servant): TurnSetting => ({
  servant,
  workDir: servant.workDir === undefined ? undefined : path.resolve(workspace.dir, servant.workDir),
  delivery: { step: "0", answers: "user" },
  // An MCP server that is down has a check of its own, so it needs no event or warning here.
  request: { workspace, requester: {}, journal: { append() {}, recall: () => undefined, store() {} } },
})

/** Tries a model once for each set of tools that it would be offered, as a servant's own model or as a fallback. */
export const firstCalls = Effect.fnUntraced(function* (
  workspace: Workspace,
): Effect.fn.Return<Trial, never, Scope.Scope> {
  const mcpTools = yield* openMcp({ first: workspace, edition: () => 0 }).pipe(
    Effect.catch((error) => Effect.succeed<McpTools>(() => Effect.fail(error))),
  )
  const setupOf = modelSetups({ fixed: (turn) => enabledTools(turn, []), changing: withInstructions(mcpTools) })
  const equipped = yield* Effect.forEach(
    workspace.servants.values().filter((servant) => endpointsOf(workspace, servant).length > 0),
    (servant) => Effect.map(Effect.result(setupOf(settingOf(workspace, servant))), (setup) => ({ servant, setup })),
  )

  return Effect.fnUntraced(function* (models, endpoint) {
    const users = equipped.filter(({ servant }) => endpointsOf(workspace, servant).includes(endpoint))
    if (users.length === 0) return yield* call(models, endpoint, undefined)
    const tried = new Set<string>()
    for (const { servant, setup: made } of users) {
      const naming = Effect.mapError((what: string) => `for ${servant.id}: ${what}`)
      const setup = yield* naming(fitting(made, endpoint))
      const offer = JSON.stringify([setup.specs, setup.firstTool])
      if (!tried.has(offer)) yield* naming(call(models, endpoint, setup))
      tried.add(offer)
    }
  })
})

function fitting(setup: Result.Result<ModelSetup, Invalid>, endpoint: ChatEndpoint): Effect.Effect<ModelSetup, string> {
  if (Result.isFailure(setup)) return Effect.fail(setup.failure.message)
  const { tokens } = setup.success
  return tokens > inputRoom(endpoint)
    ? Effect.fail(`its prompt and tools take about ${tokens} tokens, which is more than \`contextLength\` leaves.`)
    : Effect.succeed(setup.success)
}

const call = Effect.fnUntraced(function* (models: Models, endpoint: ChatEndpoint, setup: ModelSetup | undefined) {
  const offered = endpoint.useTools ? setup : undefined
  const greeting = { role: "user", text: GREETING } as const
  const request: ChatRequest = {
    messages: [...(setup ? [setup.system] : []), greeting],
    tools: offered?.specs ?? [],
    toolChoice: offered?.firstTool ? { name: offered.firstTool } : "auto",
    maxOutputTokens: wantedCap(endpoint, (setup?.tokens ?? 0) + tokensOf(greeting)),
  }
  const { message, cutOff } = yield* models.chat(endpoint).pipe(
    Effect.flatMap((model) => model.complete(request)),
    Effect.mapError((error) => error.message),
  )
  if (message.calls.length > 0 || message.text.trim() !== "") return
  return yield* Effect.fail(
    cutOff ? "it was cut off before it wrote anything. Raise its `maxOutputTokens`." : "it gave an empty reply.",
  )
})
