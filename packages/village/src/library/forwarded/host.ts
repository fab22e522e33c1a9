// The child process that runs the engine for a caller whose Node is too old to.
import type { ChildProcess } from "node:child_process"
import * as Effect from "effect/Effect"
import type { ResumeOptions } from "../api.ts"
import { openEngine } from "../engine.ts"
import type { EngineTool } from "../own-tool.ts"
import { type Closable, openUntilClosed } from "../promises.ts"
import type { Engine } from "../service.ts"
import { connect } from "./channel.ts"
import type { Caller, Guest, Host } from "./protocol.ts"

// A terminal signals both processes, and what that means is for the caller to say. If it dies, its requests are left
// to be resumed, as they would be in its own process.
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => {})
process.prependListener("disconnect", () => process.exit())

let engine: Engine & Closable

const callbacksOf = ({ id, stream, onEvent, onAnswer, approve }: Caller, signal: AbortSignal): ResumeOptions => ({
  signal,
  stream,
  onEvent: onEvent ? (event) => void guest("onEvent", { id, event }) : undefined,
  onAnswer: onAnswer ? (answer) => void guest("onAnswer", { id, answer }) : undefined,
  approve: approve ? (request) => guest("approve", { id, request }) : undefined,
})

const guest = connect<Host, Guest>(process as unknown as ChildProcess, {
  async open({ dir, tools }) {
    const forwarded = tools.map((tool): EngineTool => ({
      ...tool,
      call: (args, { agent, signal }) => guest("tool", { name: tool.name, args, agent }, signal),
    }))
    engine = await openUntilClosed(openEngine(dir, forwarded))
  },
  run: ({ submission, caller }, signal) => Effect.runPromise(engine.run(submission, callbacksOf(caller, signal))),
  resume: ({ caller }, signal) => Effect.runPromise(engine.resume(callbacksOf(caller, signal))),
  close: () => engine.close(),
})
