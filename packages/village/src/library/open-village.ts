// The part of the library that is always in the caller's process, and so must run on Node 20.
import * as path from "node:path"
import { invalid } from "@village/core/problems/problem"
import type { OpenVillage, OwnTool, ResumeOptions, RunOptions } from "../../../../launch/library.js"
import type { OpenEngine } from "./engine.ts"
import { expectKind, expectOptions, type Kinds } from "./options.ts"
import { ownTool } from "./own-tool.ts"

const RESUME: Kinds<ResumeOptions> = {
  signal: "AbortSignal",
  stream: "boolean",
  onEvent: "function",
  onAnswer: "function",
  approve: "function",
}

const RUN: Kinds<RunOptions> = {
  to: "string",
  conversation: "string",
  timeoutSecs: "number",
  budget: "number",
  maxCost: "number",
  workDir: "string",
  schema: "object",
  requireComplete: "boolean",
  idempotencyKey: "string",
  traceparent: "string",
  ...RESUME,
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
const callerOf = ({ signal, stream, onEvent, onAnswer, approve }: ResumeOptions): ResumeOptions => ({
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

export const openingWith =
  (openEngine: OpenEngine) =>
  async (dir: string, options: { readonly tools?: Record<string, OwnTool<unknown>> } = {}): Promise<OpenVillage> => {
    expectKind("openVillage: the folder", dir, "string")
    expectOptions("openVillage", options, { tools: "object" })
    const tools = Object.entries(options.tools ?? {}).map(([name, tool]) => ownTool(name, tool))
    const engine = await openEngine(dir, tools)

    let closed: Promise<void> | undefined
    const close = (): Promise<void> => (closed ??= engine.close())
    // What `close` overtook before it was accepted fails for that reason alone.
    const explain = (error?: unknown): never => {
      throw closed ? invalid("the village is closed", "Open it again with openVillage.") : error
    }
    const whileOpen = <A>(work: () => Promise<A>): Promise<A> => (closed ? explain() : work().catch(explain))

    return {
      async run(message, options = {}) {
        expectKind("run: the message", message, "string")
        expectOptions("run", options, RUN)
        const workDir = options.workDir && path.resolve(options.workDir)
        return whileOpen(() => engine.run({ ...options, message, workDir }, callerOf(options)))
      },
      async resume(options = {}) {
        expectOptions("resume", options, RESUME)
        return whileOpen(() => engine.resume(callerOf(options)))
      },
      close,
      [Symbol.asyncDispose]: close,
    }
  }
