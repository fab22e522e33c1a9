import { getSystemErrorMessage } from "node:util"
import type { ToolOutput } from "@village/core/chat/tool-result"
import { outOfDescriptors } from "@village/core/problems/error-message"
import { ToolFailure } from "@village/runtime/tools/tool"
import { FenceRefusal } from "@village/sandbox/fence/refusal"
import * as Effect from "effect/Effect"

/**
 * Runs a tool's work on the disk, where whatever is thrown becomes the call's result. Cancelling aborts the work and
 * then waits for it, so that no write or process outlives the call and its lock on the work folder.
 */
export const diskWork = <Output = string | ToolOutput>(
  work: (signal: AbortSignal) => Promise<Output>,
): Effect.Effect<Output, ToolFailure> =>
  Effect.callback((resume, signal) => {
    const settled = work(signal).then(
      (output) => resume(Effect.succeed(output)),
      (error: NodeJS.ErrnoException) => resume(Effect.fail(toFailure(error))),
    )
    return Effect.promise(() => settled)
  })

export const failure = (message: string): ToolFailure => new ToolFailure({ message })

function toFailure(error: NodeJS.ErrnoException): ToolFailure {
  if (error instanceof ToolFailure) return error
  if (error instanceof FenceRefusal) return new ToolFailure({ message: error.message, fenced: true })
  const shortage = outOfDescriptors(error.code)
  if (shortage) return failure(`Failed: ${shortage}.`)
  // Node's own message names the absolute path, which is often a temporary file's.
  if (error.syscall && error.errno) return failure(`Failed: ${getSystemErrorMessage(error.errno)} (${error.code}).`)
  return failure(error.message)
}
