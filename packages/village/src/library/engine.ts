// The runtime behind promises. It takes only JSON and functions of JSON, so that it can also be in another process.
import type { JsonSchema } from "@village/core/chat/chat-model"
import { errorMessage } from "@village/core/problems/error-message"
import { invalid } from "@village/core/problems/problem"
import { Submission } from "@village/core/requests/submission"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Result from "effect/Result"
import * as Schema from "effect/Schema"
import * as Scope from "effect/Scope"
import type { RequestResult, ResumeOptions, ToolContext } from "../../../../launch/library.js"
import { openRuntime } from "../open/open.ts"
import type { Requester } from "@village/runtime/state/requester"
import { backtrackingOn, validatorOf } from "@village/runtime/schemas/json-schema"
import { type Tool, ToolFailure } from "@village/runtime/tools/tool"

export interface Engine {
  readonly run: (submission: unknown, caller: ResumeOptions) => Promise<RequestResult>
  readonly resume: (caller: ResumeOptions) => Promise<Array<RequestResult>>
  readonly close: () => Promise<void>
}

export interface EngineTool {
  readonly name: string
  readonly description: string
  readonly parameters: JsonSchema
  readonly readOnly: boolean
  /** `call` checks the arguments itself. */
  readonly validates: boolean
  readonly call: (args: unknown, context: ToolContext) => Promise<string>
}

export type OpenEngine = (dir: string, tools: ReadonlyArray<EngineTool>) => Promise<Engine>

const decodeSubmission = Schema.decodeUnknownResult(Submission)

export const openEngine: OpenEngine = async (dir, tools) => {
  const scope = Scope.makeUnsafe()
  const close = Effect.suspend(() => Scope.close(scope, Exit.void))
  const opening = Scope.provide(openRuntime(dir, { watch: true, tools: tools.map(toolOf) }), scope)
  const village = await Effect.runPromise(Effect.onError(opening, () => close))
  return {
    run(given, caller) {
      const submission = decodeSubmission(given)
      if (Result.isFailure(submission)) return Promise.reject(invalid(`run: ${submission.failure.message}`))
      return Effect.runPromise(village.run(submission.success, requesterOf(caller)))
    },
    resume: (caller) =>
      Effect.runPromise(
        Effect.flatMap(village.resume(requesterOf(caller)), (all) => Effect.forEach(all, ({ result }) => result)),
      ),
    close: () => Effect.runPromise(close),
  }
}

const requesterOf = ({ signal, stream, onEvent, onAnswer, approve }: ResumeOptions): Requester => ({
  signal,
  onAnswer,
  onEvent,
  onText: stream ? ({ agent, text }) => (onEvent?.({ event: "text", agent, text }), onEvent !== undefined) : undefined,
  approve: approve && ((request) => Effect.promise(async () => approve(request))),
})

const failure = (error: unknown): ToolFailure => new ToolFailure({ message: `Error: ${errorMessage(error)}` })

const refuse = (mistakes: string | undefined): Effect.Effect<void, ToolFailure> =>
  mistakes === undefined ? Effect.void : Effect.fail(failure(`invalid arguments: ${mistakes}`))

const check = (schema: JsonSchema, args: unknown): Effect.Effect<void, ToolFailure> =>
  Effect.flatMap(validatorOf(schema), (validator) => {
    if (Result.isFailure(validator)) return Effect.fail(failure(`the tool's schema is broken: ${validator.failure}`))
    return Effect.flatMap(validator.success(args), refuse)
  })

const toolOf = ({ name, description, parameters, readOnly, validates, call }: EngineTool): Tool => ({
  name,
  description,
  parameters,
  prepare: (args, { servant }) =>
    Result.succeed({
      access: readOnly ? "read" : "write",
      pollable: true,
      run: Effect.andThen(
        validates ? Effect.flatMap(backtrackingOn(parameters, args), refuse) : check(parameters, args),
        Effect.tryPromise({ try: (signal) => call(args, { signal, agent: servant.id }), catch: failure }),
      ),
    }),
})
