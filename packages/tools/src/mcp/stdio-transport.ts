// The SDK's own stdio transport starts the process itself, where ours has to be started inside the fence.
import { ReadBuffer, serializeMessage, type Transport } from "@modelcontextprotocol/client"
import { limits } from "@village/core/limits"
import type { ProcessTree } from "@village/sandbox/processes/process-tree"

export function stdioTransport({ child, exitCode, kill }: ProcessTree): Transport {
  const buffer = new ReadBuffer({ maxBufferSize: limits.responseBytes })

  function deliver(): void {
    try {
      for (let message; (message = buffer.readMessage());) transport.onmessage?.(message)
    } catch {
      // Servers print lines that are not messages, such as their logs. The next may be one.
      queueMicrotask(deliver)
    }
  }

  const transport: Transport = {
    async start() {
      child.stdout.on("data", (chunk: Buffer) => {
        try {
          buffer.append(chunk)
          deliver()
        } catch {
          kill()
        }
      })
      void exitCode.then(() => transport.onclose?.())
    },
    async send(message) {
      child.stdin.write(serializeMessage(message))
    },
    async close() {
      child.stdin.end()
    },
  }
  return transport
}
