import { textMessage } from "@village/core/delivery/message"
import { toolName } from "@village/core/world/tool-names"
import type { Judge, JudgeFile } from "@village/core/judges/judge"
import { targetsOf } from "@village/core/workspace/judge-status"
import type { Workspace } from "@village/core/workspace/workspace"
import * as Effect from "effect/Effect"
import { asToolResult, MessageArgs } from "../delivery/handoff-tools.ts"
import { defineTool, type Tool } from "../tools/tool.ts"
import type { TurnCall } from "../state/turn.ts"
import { callJudge } from "./call-judge.ts"

export const judgeToolName = (id: string): string => toolName(`judge_${id}`)

/** The description leaves out the questions and the rules, so that the caller cannot game them. */
export function judgeTool(workspace: Workspace, judge: Judge, file: JudgeFile): Tool<TurnCall> {
  const names = targetsOf(file).map((id) => workspace.servants.get(id)?.name ?? id)
  const routes =
    names.length > 0 ? ` It may route the message to ${names.join(", ")} and give you what they answer.` : ""
  return defineTool({
    name: judgeToolName(judge.id),
    description: `Hand a message to the judge ${judge.name}.${routes} It may return a verdict without routing.`,
    args: MessageArgs,
    action: ({ message }, call: TurnCall) => {
      const { turn, step, servant } = call
      const judged = callJudge(turn.request, {
        step,
        hop: turn.delivery.hop + 1,
        judge,
        file,
        message: textMessage(servant.id, message),
      })
      return { access: "delegate", run: Effect.flatMap(judged, (outcome) => asToolResult(call, outcome)) }
    },
  })
}
