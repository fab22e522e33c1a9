import type { Fact } from "@village/core/facts/fact"
import { receptionOf, targetsOf } from "@village/core/workspace/callers"
import { fileOf } from "@village/core/workspace/judge-chains"
import { judgeStatus } from "@village/core/workspace/judge-status"
import type { Workspace } from "@village/core/workspace/workspace"

export interface ListedMember {
  readonly id: string
  readonly name: string
  readonly kind: "servant" | "judge"
  readonly description?: string | undefined
  /** Those that a judge declares, by name. */
  readonly facts?: Readonly<Record<string, Fact>>
}

/** The members that a request can go to, the reception first: clients take the first model for their default. */
export function membersOf(workspace: Workspace, caller?: string): ReadonlyArray<ListedMember> {
  const { servants, judges } = workspace
  const reception = receptionOf(workspace, caller)
  const targets = caller === undefined ? undefined : targetsOf(workspace, caller)
  const active = judges.values().filter((judge) => judgeStatus(workspace, judge).status === "active")
  return [
    ...servants.values().map(({ id, name, description }): ListedMember => ({ id, name, kind: "servant", description })),
    ...active.map(({ id, name }): ListedMember => {
      const facts = fileOf(judges, id)?.facts
      return { id, name, kind: "judge", ...(facts?.size && { facts: Object.fromEntries(facts) }) }
    }),
  ]
    .filter(({ id }) => targets?.includes(id) ?? true)
    .sort((a, b) => Number(b.id === reception) - Number(a.id === reception))
}
