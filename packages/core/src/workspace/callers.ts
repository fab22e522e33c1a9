import type { Submission } from "../requests/submission.ts"
import type { Caller, Workspace } from "./workspace.ts"

export const callerOf = ({ callers }: Workspace, { caller }: Pick<Submission, "caller">): Caller | undefined =>
  caller === undefined ? undefined : callers.get(caller)

/** The members that a caller may send to. One that has been removed has none. */
export function targetsOf({ callers, reception }: Workspace, caller: Caller["id"]): ReadonlyArray<string> {
  const entry = callers.get(caller)
  return entry ? (entry.to ?? [reception]) : []
}

/** Who gets a request that names nobody. A caller that may not send to the reception has its first target instead. */
export function receptionOf(workspace: Workspace, caller: Caller["id"] | undefined): string {
  const { reception } = workspace
  const targets = caller === undefined ? [] : targetsOf(workspace, caller)
  return targets.includes(reception) ? reception : (targets[0] ?? reception)
}
