// One small call to each model, to prove the address, the key and the model's name.
import type { ChatEndpoint } from "@village/core/chat/chat-model"
import type { DecisionEndpoint } from "@village/core/decision/decision-model"
import type { Question } from "@village/core/decision/question"
import type { Environment } from "@village/core/world/environment"
import type { Workspace } from "@village/core/world/workspace"
import { openModels } from "@village/runtime/composition/models"
import { connect } from "@village/runtime/mcp/connection"
import type { ServerSettings } from "@village/runtime/mcp/settings"
import type { Models } from "@village/runtime/models/models"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import type * as Scope from "effect/Scope"
import type { Check } from "./check.ts"
import { serverSubject } from "./fence.ts"
import { DECISION_MODEL } from "./models.ts"

const GREETING = "Hello."

const KIND: Question = {
  type: "choice",
  ask: "What is `message`?",
  options: new Map([
    ["greeting", "A greeting"],
    ["other", "Anything else"],
  ]),
}

export const callModels = Effect.fnUntraced(function* (
  workspace: Workspace,
): Effect.fn.Return<Array<Check>, never, Scope.Scope> {
  const models = yield* openModels
  const calls = [...workspace.models.values()]
    .filter(Result.isSuccess)
    .map(({ success }) => timed(`model \`${success.id}\``, greet(models, success)))
  if (workspace.decisionModel) calls.push(timed(DECISION_MODEL, decide(models, workspace.decisionModel)))
  return yield* Effect.all(calls, { concurrency: 4 })
})

/** Starts each MCP server and lists its tools, but calls none. */
export const startServers = (
  servers: ReadonlyArray<ServerSettings>,
  workspace: Workspace,
  env: Environment,
): Effect.Effect<Array<Check>> =>
  Effect.forEach(servers, (server) => {
    const started = Effect.mapError(Effect.scoped(connect(server, workspace, env)), ({ message }) => message)
    return timed(serverSubject(server), started)
  })

const greet = (models: Models, endpoint: ChatEndpoint): Effect.Effect<unknown, string> =>
  Effect.flatMap(models.chat(endpoint), (model) =>
    model.complete({
      messages: [{ role: "user", text: GREETING }],
      tools: [],
      toolChoice: "auto",
      maxOutputTokens: 16,
    }),
  ).pipe(Effect.mapError(({ message }) => message))

const decide = (models: Models, endpoint: DecisionEndpoint): Effect.Effect<unknown, string> =>
  models.decision(endpoint).pipe(
    Effect.flatMap((model) =>
      model.decide({ state: { message: GREETING }, questions: new Map([["kind", KIND]]), retry: false }),
    ),
    Effect.flatMap((decision) => (decision.decided ? Effect.void : Effect.fail(decision.detail))),
  )

const timed = (subject: string, call: Effect.Effect<unknown, string>): Effect.Effect<Check> =>
  Effect.match(Effect.timed(call), {
    onSuccess: ([took]): Check => ({
      subject,
      status: "ok",
      summary: `answered in ${Math.round(Duration.toMillis(took))} ms`,
    }),
    onFailure: (summary): Check => ({ subject, status: "problem", summary }),
  })
