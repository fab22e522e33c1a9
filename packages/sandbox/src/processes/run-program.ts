import { mkdirSync } from "node:fs"
import { limits } from "@village/core/limits"
import type { Workplace } from "@village/core/workspace/workspace"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import type * as Scope from "effect/Scope"
import { capture } from "./capture.ts"
import { type Confinement, confinementFor, type SandboxFailure } from "./confinement.ts"
import { launch, type Launched } from "./launch.ts"
import { cannotStart, type ProcessTree } from "./process-tree.ts"
import { listedVariables, redact, type Variables } from "./variables.ts"

export interface Command {
  /** The program and its arguments. No shell reads them. */
  readonly argv: ReadonlyArray<string>
  readonly input?: string
  readonly timeoutSecs?: number
  /** Of each stream. Past it, the middle is left out. */
  readonly maxBytes?: number
}

export interface Finished {
  /** Undefined if it was stopped at `timeoutSecs`. */
  readonly exitCode: number | undefined
  readonly stdout: string
  readonly stderr: string
  /** Part of `stdout` was left out. */
  readonly truncated: boolean
  /** The same of `stderr`. */
  readonly stderrTruncated: boolean
}

/** Gives a started program its input, and waits for it to end. */
export const feedAndFinish = Effect.fnUntraced(function* (
  { child, ...tree }: ProcessTree,
  { input = "", timeoutSecs = Infinity, maxBytes = limits.commandOutputBytes }: Omit<Command, "argv">,
): Effect.fn.Return<Finished> {
  const output = capture(child.stdout, maxBytes)
  const errors = capture(child.stderr, maxBytes)
  child.stdin.end(input)

  const ended = Effect.promise(() => tree.exitCode)
  const exitCode = Option.getOrUndefined(yield* Effect.timeoutOption(ended, Duration.seconds(timeoutSecs)))
  tree.kill()
  yield* ended
  const { text: stdout, truncated } = output()
  const { text: stderr, truncated: stderrTruncated } = errors()
  return { exitCode, stdout, stderr, truncated, stderrTruncated }
})

/** Starts a program in the servant's work folder and sandbox. */
export const launchFor = Effect.fnUntraced(function* (
  context: Workplace,
  argv: ReadonlyArray<string>,
  confinement: Confinement = confinementFor(context, argv.join(" ")),
  variables: Variables = {},
): Effect.fn.Return<Launched, SandboxFailure, Scope.Scope> {
  const cwd = context.workDir ?? context.workspace.dir
  // As for the file tools, a work folder need not exist yet. If it cannot be made, `launch` says that it is missing.
  yield* Effect.ignore(Effect.try(() => mkdirSync(cwd, { recursive: true })))
  // Some programs colour their output, which a model has to read, unless they are told that there is no terminal.
  const given = { TERM: "dumb", ...listedVariables(context), ...variables }
  return yield* launch({ argv, cwd, variables: given }, confinement)
})

/** Runs a command to its end, in the servant's work folder and sandbox. Interruption ends its whole process tree. */
export const runProgram = Effect.fnUntraced(function* (
  context: Workplace,
  { argv, ...command }: Command,
): Effect.fn.Return<Finished, SandboxFailure, Scope.Scope> {
  const tree = yield* launchFor(context, argv)
  const finished = yield* feedAndFinish(tree, command)

  const breach = tree.breach()
  if (breach) return yield* breach
  const { exitCode, stdout } = finished
  if (exitCode !== 0 && /^(bwrap|sandbox-exec): /.test(finished.stderr))
    return yield* cannotStart(argv[0] ?? "", finished.stderr)
  const stderr = finished.stderr + tree.explain(exitCode === 0 ? finished.stderr : `${stdout}\n${finished.stderr}`)
  if (exitCode === 0) return { ...finished, stderr }
  // A program that fails may quote the key that it was refused with.
  const variables = listedVariables(context)
  return { ...finished, stdout: redact(stdout, variables), stderr: redact(stderr, variables) }
}, Effect.scoped)
