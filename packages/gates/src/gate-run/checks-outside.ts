// The required checks, outside any request.
import { checkReport, NO_CHECKS } from "@village/core/assessment/check"
import { Invalid, invalid } from "@village/core/problems/problem"
import { loadWorkspace } from "@village/workspace/load"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type { CheckResult } from "./checks.ts"
import { runCheck, stagedPlace, workplaceOf } from "./run-check.ts"

export interface ChecksOptions {
  readonly staged: boolean
  /** Absolute. In place of each servant's own. */
  readonly workDir?: string | undefined
}

export const checksOutside = Effect.fnUntraced(function* (
  dir: string,
  { staged, workDir }: ChecksOptions,
): Effect.fn.Return<ReadonlyArray<CheckResult>, Invalid, Scope.Scope> {
  const workspace = yield* loadWorkspace(dir)
  const settings = workspace.world.gates?.completion
  if (!settings?.checks.length) return yield* new Invalid({ problems: [NO_CHECKS] })
  const [first] = workspace.servants.values()
  if (!first)
    return yield* invalid(
      "the village has no servant, whose sandbox a check takes",
      "Add one with `village agent add`.",
    )
  const own = workplaceOf({ workspace, submission: { workDir } }, first)
  const place = staged ? yield* stagedPlace(own) : own
  return yield* Effect.forEach(settings.checks, (command) =>
    Effect.map(runCheck(place, command, settings.checkTimeoutSecs), (run) => ({
      report: checkReport(command, run, false),
      output: run.output,
    })),
  )
}, Effect.scoped)
