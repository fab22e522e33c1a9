import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type { ExitCode } from "./exit-code.ts"
import { WorkspaceFlag } from "./flags.ts"

/** What a command does. It exits with the code that it gives, or 0; with 2 if it fails with `Invalid`, and else 1. */
export type Handler<Input> = (
  input: Input & { readonly workspace: string },
) => Effect.Effect<ExitCode | void, Error, Scope.Scope>

/**
 * A command's handler that is loaded only when the command runs, and gets `workspace` beside its own flags:
 * `lazy(async () => (await import("./check.ts")).check)`.
 */
export const lazy = <Input extends object>(load: () => Promise<Handler<NoInfer<Input>>>) =>
  Effect.fnUntraced(function* (input: Input) {
    const handler = yield* Effect.promise(load)
    const code = yield* Effect.scoped(handler({ ...input, workspace: yield* WorkspaceFlag }))
    if (code) process.exitCode = code
  })
