import { judgeStatus } from "@village/core/workspace/judge-status"
import type { Workspace } from "@village/core/workspace/workspace"

export interface ListedMember {
  readonly id: string
  readonly name: string
  readonly kind: "servant" | "judge"
  readonly description?: string | undefined
}

/** The members that a request can go to, the reception first: clients take the first model for their default. */
export function membersOf(workspace: Workspace): ReadonlyArray<ListedMember> {
  const { servants, judges, reception } = workspace
  const active = judges.values().filter((judge) => judgeStatus(workspace, judge).status === "active")
  return [
    ...servants.values().map(({ id, name, description }): ListedMember => ({ id, name, kind: "servant", description })),
    ...active.map(({ id, name }): ListedMember => ({ id, name, kind: "judge" })),
  ].sort((a, b) => Number(b.id === reception) - Number(a.id === reception))
}
