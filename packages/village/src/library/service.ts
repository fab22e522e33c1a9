// What both libraries are made of. It is always in the caller's process, and so must run on Node 20.
import * as path from "node:path"
import { Invalid, invalid } from "@village/core/problems/problem"
import { readUploads } from "@village/workspace/uploads"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import type * as Scope from "effect/Scope"
import type { InboxOptions, InboxPage, RequestResult, ResumeOptions, RunOptions, Settlement } from "./api.ts"
import { expectKind, expectOptions, type Kinds } from "./options.ts"
import { type EngineTool, ownTool } from "./own-tool.ts"

/** An open village. It takes only JSON and functions of JSON, so that it can also be in another process. */
export interface Engine {
  readonly run: (submission: unknown, callbacks: ResumeOptions) => Effect.Effect<RequestResult, Invalid>
  readonly steer: (request: string, message: string, callbacks: ResumeOptions) => Effect.Effect<RequestResult, Invalid>
  readonly inbox: (filter: InboxOptions) => Effect.Effect<InboxPage, Invalid>
  readonly settle: (id: string, body: unknown, callbacks: ResumeOptions) => Effect.Effect<RequestResult, Invalid>
  readonly resume: (callbacks: ResumeOptions) => Effect.Effect<Array<RequestResult>, Invalid>
}

type OpenEngine = (dir: string, tools: ReadonlyArray<EngineTool>) => Effect.Effect<Engine, Invalid, Scope.Scope>

/** An engine that checks what it is given. Interrupting a call cancels its requests. */
interface Service {
  readonly run: (message: string, options?: RunOptions) => Effect.Effect<RequestResult, Invalid>
  readonly steer: (request: string, message: string, options?: ResumeOptions) => Effect.Effect<RequestResult, Invalid>
  readonly inbox: (options?: InboxOptions) => Effect.Effect<InboxPage, Invalid>
  readonly settle: (id: string, body: Settlement, options?: ResumeOptions) => Effect.Effect<RequestResult, Invalid>
  readonly resume: (options?: ResumeOptions) => Effect.Effect<Array<RequestResult>, Invalid>
}

export type OpenService = (
  dir: string,
  options?: { readonly tools?: object },
) => Effect.Effect<Service, Invalid, Scope.Scope>

const RESUME: Kinds<ResumeOptions> = {
  signal: "AbortSignal",
  stream: "boolean",
  onEvent: "function",
  onAnswer: "function",
  approve: "function",
}

const INBOX: Kinds<InboxOptions> = { to: "string", after: "string", limit: "number" }

const RUN: Kinds<RunOptions> = {
  attachments: "array",
  to: "string",
  conversation: "string",
  customer: "string",
  facts: "object",
  timeoutSecs: "number",
  budget: "number",
  maxCost: "number",
  workDir: "string",
  schema: "object",
  requireComplete: "boolean",
  requireChecks: "boolean",
  staged: "boolean",
  idempotencyKey: "string",
  traceparent: "string",
  ...RESUME,
}

function expectFile(file: unknown, index: number): void {
  const { name, data }: Record<string, unknown> = Object(file)
  const hasBytes = data instanceof Uint8Array || typeof data === "string"
  if (typeof file !== "string" && !(typeof name === "string" && hasBytes))
    throw invalid(
      `run: \`attachments[${index}]\` must be a path, or \`{ name, data }\` with the file's bytes in \`data\``,
    )
}

const warn = (error: unknown): void => process.emitWarning(error instanceof Error ? error : String(error))

const guarded =
  <A>(listener: (value: A) => void) =>
  (value: A): void => {
    try {
      listener(value)
    } catch (error) {
      warn(error)
    }
  }

/** What a callback throws becomes a process warning, and does not disturb the request. Only a clear yes allows. */
const callbacksOf = ({ signal, stream, onEvent, onAnswer, approve }: ResumeOptions): ResumeOptions => ({
  signal,
  stream,
  onEvent: onEvent && guarded(onEvent),
  onAnswer: onAnswer && guarded(onAnswer),
  approve:
    approve &&
    (async (request) => {
      try {
        const answer = await approve(request)
        if (["once", "always", "no"].includes(answer)) return answer
        warn('`approve` must answer "once", "always" or "no"')
      } catch (error) {
        warn(error)
      }
      return "no"
    }),
})

/** The checks throw `Invalid`, and a child process rejects with it. It is the caller's to handle, unlike other defects. */
const failIfInvalid = Effect.catchDefect((defect) =>
  defect instanceof Invalid ? Effect.fail(defect) : Effect.die(defect),
)

export const serviceOver = (openEngine: OpenEngine): OpenService =>
  Effect.fnUntraced(function* (dir, options = {}) {
    expectKind("openVillage: the folder", dir, "string")
    expectOptions("openVillage", options, { tools: "object" })
    const tools = Object.entries(options.tools ?? {}).map(([name, tool]) => ownTool(name, tool))
    const engine = yield* openEngine(dir, tools)

    let isOpen = true
    yield* Effect.addFinalizer(() => Effect.sync(() => (isOpen = false)))
    const closed = () => Effect.fail(invalid("the village is closed", "Open it again with openVillage."))
    // A call that the closing overtook fails for that reason, whatever its own error says.
    const whileOpen = <A>(work: Effect.Effect<A, Invalid>): Effect.Effect<A, Invalid> =>
      isOpen ? Effect.catchCauseIf(work, () => !isOpen, closed) : closed()

    return {
      run: (message, options = {}) =>
        Effect.suspend(() => {
          expectKind("run: the message", message, "string")
          expectOptions("run", options, RUN)
          const workDir = options.workDir && path.resolve(options.workDir)
          options.attachments?.forEach(expectFile)
          return Effect.flatMapEager(readUploads(options.attachments), (attachments) =>
            whileOpen(engine.run({ ...options, message, attachments, workDir }, callbacksOf(options))),
          )
        }).pipe(failIfInvalid),
      steer: (request, message, options = {}) =>
        Effect.suspend(() => {
          expectKind("steer: the request's id", request, "string")
          expectKind("steer: the message", message, "string")
          expectOptions("steer", options, RESUME)
          return whileOpen(engine.steer(request, message, callbacksOf(options)))
        }).pipe(failIfInvalid),
      inbox: (options = {}) =>
        Effect.suspend(() => {
          expectOptions("inbox", options, INBOX)
          const { limit = 1 } = options
          if (!Number.isSafeInteger(limit) || limit < 1) throw invalid("inbox: `limit` must be a whole number above 0")
          return whileOpen(engine.inbox(options))
        }).pipe(failIfInvalid),
      settle: (id, body, options = {}) =>
        Effect.suspend(() => {
          expectKind("settle: the item's id", id, "string")
          expectKind("settle: the body", body, "object")
          expectOptions("settle", options, RESUME)
          return whileOpen(engine.settle(id, body, callbacksOf(options)))
        }).pipe(failIfInvalid),
      resume: (options = {}) =>
        Effect.suspend(() => {
          expectOptions("resume", options, RESUME)
          return whileOpen(engine.resume(callbacksOf(options)))
        }).pipe(failIfInvalid),
    } satisfies Service
  }, failIfInvalid)

/** For work that only a signal can cancel. An interruption aborts it, as the caller's `signal` does, and waits for its end. */
export const cancellable = <A, E>(
  signal: AbortSignal | undefined,
  work: (signal: AbortSignal) => Effect.Effect<A, E>,
): Effect.Effect<A, E> =>
  Effect.suspend(() => {
    const controller = new AbortController()
    const abort = (): void => controller.abort()
    if (signal?.aborted) abort()
    signal?.addEventListener("abort", abort)
    return Effect.acquireUseRelease(
      Effect.forkChild(work(controller.signal), { startImmediately: true }),
      Fiber.join,
      (fiber) => {
        signal?.removeEventListener("abort", abort)
        abort()
        return Fiber.await(fiber)
      },
    )
  })
