// Calls in both directions between a process and its child, each of which can be aborted.
import type { ChildProcess } from "node:child_process"
import { errorMessage } from "@village/core/problems/error-message"
import { Invalid, type Problem } from "@village/core/problems/problem"

type Message =
  | { readonly call: number; readonly name: string; readonly input: unknown; readonly aborted: boolean }
  | { readonly abort: number }
  | { readonly reply: number; readonly value?: unknown; readonly error?: Thrown }

interface Thrown {
  readonly message: string
  readonly problems?: ReadonlyArray<Problem>
}

/** What one side does for the other, by name. Inputs and results are JSON. */
type Methods<Side> = Record<keyof Side, (input: never, signal: AbortSignal) => unknown>

export type Call<Side extends Methods<Side>> = <Name extends keyof Side & string>(
  name: Name,
  input: Parameters<Side[Name]>[0],
  signal?: AbortSignal,
) => Promise<Awaited<ReturnType<Side[Name]>>>

const describe = (error: unknown): Thrown => ({
  message: errorMessage(error),
  problems: error instanceof Invalid ? error.problems : undefined,
})

const revive = ({ message, problems }: Thrown): Error => (problems ? new Invalid({ problems }) : new Error(message))

export function connect<Ours extends Methods<Ours>, Theirs extends Methods<Theirs>>(
  other: Pick<ChildProcess, "send" | "on" | "connected">,
  ours: Ours,
): Call<Theirs> {
  const waiting = new Map<number, (reply: { value?: unknown; error?: Thrown }) => void>()
  const serving = new Map<number, AbortController>()
  const gone = { error: { message: "the village's process has ended" } }
  let calls = 0

  // A send fails only when the other side has gone, which the `disconnect` listener handles.
  const send = (message: Message): void => void other.send(message, () => {})

  async function serve({ call, name, input, aborted }: Extract<Message, { call: number }>): Promise<void> {
    const controller = new AbortController()
    if (aborted) controller.abort()
    serving.set(call, controller)
    try {
      send({ reply: call, value: await ours[name as keyof Ours](input as never, controller.signal) })
    } catch (error) {
      send({ reply: call, error: describe(error) })
    } finally {
      serving.delete(call)
    }
  }

  other.on("message", (message: Message) => {
    if ("call" in message) void serve(message)
    else if ("abort" in message) serving.get(message.abort)?.abort()
    else waiting.get(message.reply)?.(message)
  })
  other.on("disconnect", () => {
    for (const settle of waiting.values()) settle(gone)
    for (const controller of serving.values()) controller.abort()
  })

  return (name, input, signal) =>
    new Promise((resolve, reject) => {
      if (!other.connected) return reject(revive(gone.error))
      const call = calls++
      const abort = (): void => send({ abort: call })
      send({ call, name, input, aborted: signal?.aborted ?? false })
      signal?.addEventListener("abort", abort)
      waiting.set(call, ({ value, error }) => {
        waiting.delete(call)
        signal?.removeEventListener("abort", abort)
        if (error) reject(revive(error))
        else resolve(value as never)
      })
    })
}
