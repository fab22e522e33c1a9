// A turn keeps its sandbox only while something runs there in the background. Otherwise each command has a new one,
// whose fence is up to date.
import path from "node:path"
import { leaveBackground } from "@village/runtime/state/snapshots"
import { scopeOf, type Turn, type TurnCall } from "@village/runtime/state/turn"
import type { SandboxFailure } from "@village/sandbox/processes/confinement"
import { openShell, type Shell, type ShellResult } from "@village/sandbox/processes/shell"
import { rgPath } from "@vscode/ripgrep"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Function from "effect/Function"
import * as Scope from "effect/Scope"
import * as Semaphore from "effect/Semaphore"

interface OpenShell extends Shell {
  readonly close: Effect.Effect<void>
}

interface TurnShell {
  /** A read-only servant's calls of one round come together. */
  readonly oneAtATime: Semaphore.Semaphore
  kept?: OpenShell | undefined
}

const shellOf = Function.memoize<Turn, TurnShell>(() => ({ oneAtATime: Semaphore.makeUnsafe(1) }))

export interface TurnShellResult extends ShellResult, Pick<Shell, "tree"> {
  /** Why the background processes of earlier calls are gone, if they are. */
  readonly notice: string | undefined
}

const open = Effect.fnUntraced(function* (
  call: TurnCall,
  tmp: string,
  firstCommand: string,
): Effect.fn.Return<OpenShell, SandboxFailure> {
  const { request } = call.turn
  const scope = yield* Scope.fork(scopeOf(call.turn))
  const close = Scope.close(scope, Exit.void)
  request.inBackground = (request.inBackground ?? 0) + 1
  yield* Scope.addFinalizer(scope, leaveBackground(request))
  // Models reach for `rg`, so the copy that `grep` uses stands in where none is installed.
  const shell = yield* openShell(call, { tmp, programs: path.dirname(rgPath), firstCommand }).pipe(
    Scope.provide(scope),
    Effect.onError(() => close),
  )
  // If it is killed between two calls, what it left where the fence forbids must not stay there until the next.
  const ended = Effect.promise(() => shell.tree.exitCode)
  yield* Effect.forkIn(
    Effect.andThen(ended, shellOf(call.turn).oneAtATime.withPermit(Effect.uninterruptible(close))),
    scopeOf(call.turn),
  )
  return { ...shell, close }
})

function whyUnusable({ tree }: Shell): string | undefined {
  const hasEnded = tree.child.exitCode !== null || tree.child.signalCode !== null
  const stopped = tree.breach()?.message ?? (hasEnded ? tree.explain("").trim() : undefined)
  if (stopped !== undefined) return `[What ran in the background has ended.] ${stopped}`.trim()
  if (!tree.isOutdated()) return undefined
  return "[What ran in the background was ended, so that the fence could cover a new secret, socket or repository.]"
}

export function runInTurnShell(
  call: TurnCall,
  tmp: string,
  command: string,
  timeoutSecs: number,
): Effect.Effect<TurnShellResult, SandboxFailure> {
  const state = shellOf(call.turn)
  const run = Effect.gen(function* () {
    const { kept } = state
    state.kept = undefined
    const notice = kept && whyUnusable(kept)
    if (kept && notice) yield* kept.close
    const shell = kept && !notice ? kept : yield* open(call, tmp, command)

    const result = yield* Effect.onError(shell.run(command, timeoutSecs), () => shell.close)
    if (result.isIdle) yield* shell.close
    else state.kept = shell
    return { ...result, tree: shell.tree, notice }
  })
  return state.oneAtATime.withPermit(run)
}
