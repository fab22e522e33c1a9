// Who is in the village, and what state each is in.
import path from "node:path"
import { type Judge, judgePath, targetsOf } from "@village/core/judges/judge"
import type { Invalid } from "@village/core/problems/problem"
import { judgeStatus } from "@village/core/workspace/judge-status"
import type { Workspace } from "@village/core/workspace/workspace"
import { modelsOf } from "@village/runtime/models/endpoints"
import * as Result from "effect/Result"
import type * as Body from "./bodies.ts"

export function describeJudge(workspace: Workspace, judge: Judge): Body.Judge {
  const { id, name, enabled } = judge
  const status = judgeStatus(workspace, judge)
  const file = judge.file && Result.getOrUndefined(judge.file)
  return {
    id,
    name,
    enabled,
    status: status.status,
    targets: file ? targetsOf(file) : [],
    missingTargets: status.status === "missing_targets" ? status.targets : [],
    ...("problems" in status && { problem: status.problems[0] }),
    ...(status.status === "no_decision_model" && { problem: workspace.whyNoDecisionModel }),
    outline: file && {
      questions: Array.from(file.questions, ([name, { type }]) => ({ name, type })),
      rules: file.rules.length,
    },
  }
}

export const describeVillage = (workspace: Workspace, broken: ReadonlyMap<string, Invalid>): Body.Village => ({
  name: path.basename(workspace.dir),
  language: workspace.world.language,
  reception: workspace.reception,
  servants: Array.from(workspace.servants.values(), (servant) => ({
    id: servant.id,
    name: servant.name,
    description: servant.description,
    problem: modelsOf(workspace, servant).find(Result.isFailure)?.failure,
  })),
  judges: Array.from(workspace.judges.values(), (judge) => ({
    ...describeJudge(workspace, judge),
    brokenOnDisk: broken.get(judgePath(judge.id))?.problems[0],
  })),
  people: Array.from(workspace.people.values(), ({ id, name }) => ({ id, name })),
  callers: [...workspace.callers.keys()],
})
