import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process"
import { randomUUID } from "node:crypto"
import { once } from "node:events"
import { constants } from "node:os"
import { errorMessage } from "@village/core/problems/error-message"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { SandboxFailure } from "./confinement.ts"
import { treeMembers } from "./tree-members.ts"
import type { Variables } from "./variables.ts"
import { startWatchdog, TREE_VARIABLE } from "./watchdog.ts"

/** Without a process namespace, a descendant that sheds its group and its variables can hold the pipes open. It is not waited for. */
const DRAIN_MS = 1000

export interface Program {
  readonly argv: ReadonlyArray<string>
  readonly cwd: string
  readonly variables: Variables
}

export interface ProcessTree {
  readonly child: ChildProcessWithoutNullStreams
  /** Settles when the tree is gone and its output has been read. A signal gives 128 and its number, as in a shell. */
  readonly exitCode: Promise<number>
  readonly kill: () => void
  /** The ids of its processes, on Linux. */
  readonly members: () => ReadonlyArray<number>
}

/**
 * Starts a program as a process group with no terminal. The group ends with its leader, or with the scope.
 * `withWatchdog` is for programs with no process namespace: it ends them if we die, and ends those that leave the group.
 */
export const startTree = (
  program: Program,
  withWatchdog: boolean,
): Effect.Effect<ProcessTree, SandboxFailure, Scope.Scope> =>
  Effect.acquireRelease(
    Effect.tryPromise({
      try: () => start(program, withWatchdog),
      catch: (error) => cannotStart(program.argv[0] ?? "", errorMessage(error)),
    }),
    (tree) =>
      Effect.promise(() => {
        tree.kill()
        return tree.exitCode
      }),
  )

export const cannotStart = (command: string, why: string): SandboxFailure =>
  new SandboxFailure({
    message: /ENOENT|execvp.*No such file/.test(why)
      ? `The program \`${command}\` was not found.`
      : `\`${command}\` could not be started: ${why.trim()}`,
  })

async function start(
  { argv: [command = "", ...args], cwd, variables }: Program,
  withWatchdog: boolean,
): Promise<ProcessTree> {
  const mark = withWatchdog ? randomUUID() : undefined
  const child = spawn(command, args, { cwd, env: { ...variables, [TREE_VARIABLE]: mark }, detached: true })
  if (child.pid === undefined) await once(child, "spawn")
  const group = -Number(child.pid)
  const endStrays = mark === undefined ? undefined : startWatchdog(Number(child.pid), mark)
  // A program need not read its input.
  child.stdin.on("error", () => {})

  let gone = false
  const kill = () => {
    try {
      if (!gone) process.kill(group, "SIGKILL")
    } catch {
      child.kill("SIGKILL")
    }
  }
  const exitCode = new Promise<number>((resolve) => {
    child.once("exit", (code, signal) => {
      kill()
      gone = true
      const straysEnded = Promise.resolve(endStrays?.())
      const late = setTimeout(() => child.stdio.forEach((pipe) => pipe?.destroy()), DRAIN_MS)
      child.once("close", () => {
        clearTimeout(late)
        resolve(straysEnded.then(() => code ?? 128 + constants.signals[signal ?? "SIGKILL"]))
      })
    })
  })
  const members = treeMembers(Number(child.pid))
  return { child, exitCode, kill, members: () => (gone ? [] : members()) }
}
