// One run of a required check, in a request or outside one.
import path from "node:path"
import type { CheckRun } from "@village/core/assessment/check"
import { readTap } from "@village/core/assessment/tap"
import { limits } from "@village/core/limits"
import type { Invalid } from "@village/core/problems/problem"
import type { Servant, Workplace } from "@village/core/workspace/workspace"
import { variable } from "@village/core/world/environment"
import { type WorkDirSettings, workDirOf } from "@village/runtime/state/turn"
import { runProgram } from "@village/sandbox/processes/run-program"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { stagedCopy } from "./staged.ts"

/** How much of a check's output is kept, from its end, for whoever must mend it. */
const OUTPUT_CHARS = 4000

export type CheckPlace = Workplace & { readonly workDir: string }

/** The caller's work folder, or else the first servant's that has one; confined as that folder's first writer is. */
export function workplaceOf(settings: WorkDirSettings, caller: Servant): CheckPlace {
  const { workspace } = settings
  const servants = [caller, ...workspace.servants.values()]
  const workDir = servants.map((servant) => workDirOf(settings, servant)).find(Boolean) ?? workspace.dir
  const writer = servants.find((servant) => !servant.readOnly && workDirOf(settings, servant) === workDir)
  return { workspace, workDir, movedTo: settings.submission.workDir, servant: writer ?? { ...caller, readOnly: false } }
}

/** The same place, with what git would commit for its work folder. All the checks share it, as a build may come first. */
export const stagedPlace = ({
  workspace,
  workDir,
  servant,
}: CheckPlace): Effect.Effect<CheckPlace, Invalid, Scope.Scope> =>
  Effect.map(stagedCopy(workDir), (copy) => {
    // A Python package that is installed for editing would be imported from the user's own tree.
    const listed = servant.env.includes("PYTHONPATH") ? variable(workspace.env, "PYTHONPATH") : undefined
    const sources = [copy.workDir, path.join(copy.workDir, "src"), listed].filter(Boolean).join(path.delimiter)
    const env = { ...workspace.env, process: new Map(workspace.env.process).set("PYTHONPATH", sources) }
    // The copy has links to the ignored dependencies.
    const readPaths = [...servant.readPaths, workDir, copy.top]
    return {
      workspace: { ...workspace, env },
      workDir: copy.workDir,
      servant: { ...servant, readPaths, env: [...servant.env, "PYTHONPATH"] },
    }
  })

export function runCheck(
  place: CheckPlace,
  argv: ReadonlyArray<string>,
  timeoutSecs: number,
): Effect.Effect<CheckRun & { readonly output: string }> {
  return Effect.match(runProgram(place, { argv, timeoutSecs, maxBytes: limits.checkOutputBytes }), {
    onFailure: ({ message }) => ({ ended: "not_started" as const, output: message }),
    onSuccess: ({ exitCode, stdout, stderr, truncated }) => {
      const output = `${stdout}\n${stderr}`.trim()
      const tail = output.slice(-OUTPUT_CHARS).toWellFormed()
      return { ended: exitCode ?? ("timeout" as const), tests: readTap(output), truncated, output: tail }
    },
  })
}
