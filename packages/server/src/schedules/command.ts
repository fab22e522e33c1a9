// A schedule's commands are the person's own, so they run outside the sandbox. They get no shell, and none of our keys.
import { limits } from "@village/core/limits"
import type { Workspace } from "@village/core/workspace/workspace"
import { variable } from "@village/core/world/environment"
import { SandboxFailure } from "@village/sandbox/processes/confinement"
import { startTree } from "@village/sandbox/processes/process-tree"
import { feedAndFinish } from "@village/sandbox/processes/run-program"
import { inheritedVariables, redact } from "@village/sandbox/processes/variables"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type { Schedule } from "./file.ts"

/** How much of a failed command's standard error is passed on. */
const COMPLAINT_CHARS = 1000

/** Runs `before` or `onResult` in the workspace's folder. It fails unless it ends with one of `codes`. */
export const runCommand = Effect.fnUntraced(function* (
  { dir: cwd, env }: Workspace,
  { id, env: names, commandTimeoutSecs: timeoutSecs }: Schedule,
  argv: ReadonlyArray<string>,
  input: string,
  codes: ReadonlyArray<number>,
): Effect.fn.Return<{ readonly exitCode: number; readonly stdout: string }, SandboxFailure, Scope.Scope> {
  const listed = Object.fromEntries(names.map((name) => [name, variable(env, name)]))
  const variables = { ...inheritedVariables(true), ...listed, VILLAGE_SCHEDULE: id }
  const tree = yield* startTree({ argv, cwd, variables }, true)
  const { exitCode, stdout, stderr } = yield* feedAndFinish(tree, { input, timeoutSecs, maxBytes: limits.messageBytes })
  if (exitCode !== undefined && codes.includes(exitCode)) return { exitCode, stdout }

  const ending = exitCode === undefined ? `was stopped after ${timeoutSecs} s` : `exited with ${exitCode}`
  const complaint = redact(stderr, listed).trim().slice(-COMPLAINT_CHARS)
  return yield* new SandboxFailure({ message: `\`${argv[0]}\` ${ending}${complaint && `: ${complaint}`}` })
}, Effect.scoped)
