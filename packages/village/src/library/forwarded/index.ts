// The library on a Node that is too old for the runtime. The engine is in a child process on a newer one, and the
// caller's tools and callbacks stay here.
import { fork } from "node:child_process"
import { once } from "node:events"
import type { ResumeOptions } from "../../../../../launch/library.js"
import type { Engine, EngineTool } from "../engine.ts"
import { openingWith } from "../open-village.ts"
import { type Call, connect } from "./channel.ts"
import type { Caller, Guest, Host } from "./protocol.ts"

export { Invalid } from "@village/core/problems/problem"

export const forwardingTo = (findNode: () => string): ReturnType<typeof openingWith> =>
  openingWith((dir, tools) => openInChild(findNode(), dir, tools))

async function openInChild(node: string, dir: string, tools: ReadonlyArray<EngineTool>): Promise<Engine> {
  const child = fork(new URL("./library-host.js", import.meta.url), {
    execPath: node,
    execArgv: [],
    // These are the caller's preloads and flags, for the caller's Node.
    env: { ...process.env, NODE_OPTIONS: undefined },
    stdio: ["ignore", "ignore", "inherit", "ipc"],
  })
  await once(child, "spawn")

  const callers = new Map<number, ResumeOptions>()
  const send = connect<Guest, Host>(child, {
    tool: ({ name, args, agent }, signal) => tools.find((tool) => tool.name === name)!.call(args, { agent, signal }),
    onEvent: ({ id, event }) => callers.get(id)?.onEvent?.(event),
    onAnswer: ({ id, answer }) => callers.get(id)?.onAnswer?.(answer),
    approve: ({ id, request }) => callers.get(id)?.approve?.(request) ?? "no",
  })

  // The child keeps this process alive only while it works, and ends once the last result after `close` is in.
  let busy = 0
  let closing = false
  child.unref()
  const host: Call<Host> = (name, input, signal) => {
    if (busy++ === 0) child.channel?.ref()
    return send(name, input, signal).finally(() => {
      if (--busy > 0 || !child.connected) return
      if (closing) child.disconnect()
      else child.channel?.unref()
    })
  }

  let count = 0
  function attending<A>(options: ResumeOptions, work: (caller: Caller) => Promise<A>): Promise<A> {
    const { stream, onEvent, onAnswer, approve } = options
    const caller = { id: count++, stream, onEvent: !!onEvent, onAnswer: !!onAnswer, approve: !!approve }
    callers.set(caller.id, options)
    return work(caller).finally(() => callers.delete(caller.id))
  }

  try {
    await host("open", { dir, tools })
  } catch (error) {
    if (child.connected) child.disconnect()
    throw error
  }
  return {
    run: (submission, options) => attending(options, (caller) => host("run", { submission, caller }, options.signal)),
    resume: (options) => attending(options, (caller) => host("resume", { caller }, options.signal)),
    async close() {
      closing = true
      if (child.connected) await host("close", null)
    },
  }
}
