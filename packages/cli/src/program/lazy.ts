import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { warn } from "../terminal/output.ts"
import type { ExitCode } from "./exit-code.ts"
import { WorkspaceFlag } from "./flags.ts"

/** What a command does. It exits with the code that it gives, or 0; with 2 if it fails with `Invalid`, and else 1. */
export type Handler<Input> = (
  input: Input & { readonly workspace: string },
) => Effect.Effect<ExitCode | void, Error, Scope.Scope>

const nearestWorkspace = Effect.gen(function* () {
  const { locateWorkspace } = yield* Effect.promise(() => import("@village/workspace/locate"))
  const cwd = process.cwd()
  const { dir, passedOver } = yield* locateWorkspace(cwd)
  for (const other of passedOver) warn(`using ${dir}, since a servant could have written the workspace in ${other}`)
  return dir === cwd ? "." : dir
})

/**
 * A command's handler that is loaded only when the command runs, and gets `workspace` beside its own flags:
 * `lazy(async () => (await import("./check.ts")).check)`.
 */
export const lazy = <Input extends object>(load: () => Promise<Handler<NoInfer<Input>>>) =>
  Effect.fnUntraced(function* (input: Input) {
    const handler = yield* Effect.promise(load)
    const workspace = (yield* WorkspaceFlag) ?? (yield* nearestWorkspace)
    const code = yield* Effect.scoped(handler({ ...input, workspace }))
    if (code) process.exitCode = code
  })
