// What `check` says of the servants' skills.
import type { Problem } from "@village/core/problems/problem"
import type { Workspace } from "@village/core/workspace/workspace"
import { WORLD_PATH } from "@village/core/world/layout"
import { findSkills } from "./skills.ts"

export async function skillWarnings(workspace: Workspace): Promise<Array<Problem>> {
  const warnings: Array<Problem> = []
  for (const servant of workspace.servants.values()) {
    const { faults } = await findSkills({ workspace, servant, workDir: undefined })
    warnings.push(
      ...faults.map((fault) => ({ path: WORLD_PATH, message: `\`${servant.id}\` lacks a skill: ${fault}` })),
    )
  }
  return warnings
}
