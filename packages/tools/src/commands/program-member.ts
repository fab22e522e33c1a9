import { servantMember } from "@village/runtime/members/servant"
import type { MemberKind } from "@village/runtime/state/member"
import * as Effect from "effect/Effect"

const programs = Effect.promise(() => import("./program-turn.ts"))

/** Servants that have a `command`. The sandbox is loaded only once one takes a turn. */
export const programMembers: MemberKind = (workspace, id) => {
  const servant = workspace.servants.get(id)
  const command = servant?.command
  if (!command) return undefined
  return servantMember(workspace, servant, (turn) =>
    Effect.flatMap(programs, ({ programTurn }) => programTurn(turn, command)),
  )
}
