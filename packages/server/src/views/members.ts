import { judgeStatus } from "@village/core/workspace/judge-status"
import type { Workspace } from "@village/core/workspace/workspace"

export interface Member {
  readonly id: string
  readonly name: string
  readonly kind: "servant" | "judge"
  readonly description?: string | undefined
}

/** Those whom a request can go to, the reception first: clients take the first model for their default. */
export function membersOf(workspace: Workspace): ReadonlyArray<Member> {
  const { servants, judges, reception } = workspace
  const active = judges.values().filter((judge) => judgeStatus(workspace, judge).status === "active")
  return [
    ...servants.values().map(({ id, name, description }): Member => ({ id, name, kind: "servant", description })),
    ...active.map(({ id, name }): Member => ({ id, name, kind: "judge" })),
  ].sort((a, b) => Number(b.id === reception) - Number(a.id === reception))
}
