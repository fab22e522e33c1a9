// `before` and `onResult` are the person's own commands, so they run outside the sandbox. They get no shell, and none of
// our keys.
import { limits } from "@village/core/limits"
import type { RequestResult } from "@village/core/requests/result"
import type { Workspace } from "@village/core/workspace/workspace"
import { variable } from "@village/core/world/environment"
import type { Trigger } from "@village/core/world/triggers"
import { SandboxFailure } from "@village/sandbox/processes/confinement"
import { startTree } from "@village/sandbox/processes/process-tree"
import { feedAndFinish } from "@village/sandbox/processes/run-program"
import { inheritedVariables, redact } from "@village/sandbox/processes/variables"
import { environmentNow } from "@village/workspace/environment"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type { TriggerKind } from "./file.ts"

export interface Commands {
  /** Gives the message with what `before` printed, or nothing if that calls the request off. */
  readonly before: (message: string) => Effect.Effect<string | undefined, SandboxFailure>
  readonly onResult: (result: RequestResult, warn: (message: string) => void) => Effect.Effect<void>
}

/** How much of a failed command's standard error is passed on. */
const COMPLAINT_CHARS = 1000
/** As with `grep` and `test`: 1 is a plain no, and anything higher is an error. */
const CALLED_OFF = 1

export function commandsOf({ dir: cwd }: Workspace, kind: TriggerKind, trigger: Trigger): Commands {
  const { id, before, onResult, commandTimeoutSecs: timeoutSecs } = trigger

  /** Fails unless the command ends with one of `codes`. */
  const run = Effect.fnUntraced(function* (
    argv: ReadonlyArray<string>,
    input: string,
    codes: ReadonlyArray<number>,
  ): Effect.fn.Return<{ readonly exitCode: number; readonly stdout: string }, SandboxFailure, Scope.Scope> {
    const listed = Object.fromEntries(trigger.env.map((name) => [name, variable(environmentNow(cwd), name)]))
    const variables = { ...inheritedVariables(true), ...listed, [`VILLAGE_${kind.toUpperCase()}`]: id }
    const tree = yield* startTree({ argv, cwd, variables }, true)
    const feeding = { input, timeoutSecs, maxBytes: limits.messageBytes }
    const { exitCode, stdout, stderr } = yield* feedAndFinish(tree, feeding)
    if (exitCode !== undefined && codes.includes(exitCode)) return { exitCode, stdout }

    const ending = exitCode === undefined ? `was stopped after ${timeoutSecs} s` : `exited with ${exitCode}`
    const complaint = redact(stderr, listed).trim().slice(-COMPLAINT_CHARS)
    return yield* new SandboxFailure({ message: `\`${argv[0]}\` ${ending}${complaint && `: ${complaint}`}` })
  }, Effect.scoped)

  return {
    before: Effect.fnUntraced(function* (message) {
      if (!before) return message
      const { exitCode, stdout } = yield* run(before, message, [0, CALLED_OFF])
      if (exitCode === CALLED_OFF) return undefined
      return stdout.trim() ? `${message}\n\n${stdout.trimEnd()}` : message
    }),
    onResult: Effect.fnUntraced(function* (result, warn) {
      if (!onResult) return
      yield* Effect.catch(run(onResult, `${JSON.stringify({ [kind]: id, ...result })}\n`, [0]), ({ message }) =>
        Effect.sync(() => warn(`\`onResult\` failed for the request ${result.request}: ${message}`)),
      )
    }),
  }
}
