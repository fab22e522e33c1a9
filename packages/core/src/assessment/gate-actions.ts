import * as Schema from "effect/Schema"

export const GateName = Schema.Literals(["completion", "explorer"])
export type GateName = typeof GateName.Type

export const CompletionAction = Schema.Literals(["complete", "retry_fix", "reinvestigate", "orchestrator_review"])
export const ExplorerAction = Schema.Literals(["proceed_to_fix", "explore_more", "orchestrator_review"])

export const GateAction = Schema.Union([CompletionAction, ExplorerAction])
export type GateAction = typeof GateAction.Type
