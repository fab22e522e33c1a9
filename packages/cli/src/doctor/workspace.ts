import fs from "node:fs"
import path from "node:path"
import { judgeProblems, judgeStatus } from "@village/core/workspace/judge-status"
import type { Workspace } from "@village/core/workspace/workspace"
import { readTokens } from "@village/core/world/tokens"
import { trainingCasesOf } from "@village/workspace/cases"
import { type Check, fromProblem } from "./check.ts"

export function checkWorkspace(workspace: Workspace): Array<Check> {
  const { dir, servants, judges, reception } = workspace
  const details = [`servants: ${servants.size}, judges: ${judges.size}, reception: ${reception || "none"}`]
  const checks: Array<Check> = [{ subject: "workspace", status: "ok", summary: dir, details }]

  for (const judge of judges.values()) {
    const { status } = judgeStatus(workspace, judge)
    const about = { subject: `judge \`${judge.id}\``, details: ["see `village check`"] }
    if (status === "disabled") continue
    if (status !== "active") {
      const isBroken = judgeProblems(workspace, judge).length > 0
      checks.push({ ...about, status: isBroken ? "problem" : "warning", summary: `not active (${status})` })
    } else if (trainingCasesOf(workspace, judge)?.strayLabels.length) {
      checks.push({ ...about, status: "problem", summary: "its cases have labels that its questions do not allow" })
    }
  }
  for (const { id, workDir } of servants.values()) {
    if (workDir === undefined || fs.existsSync(path.resolve(dir, workDir))) continue
    checks.push({ subject: `servant \`${id}\``, status: "warning", summary: `its workDir, ${workDir}, does not exist` })
  }
  const { problems, warnings } = readTokens(workspace.world, workspace.env)
  checks.push(...problems.map((problem) => fromProblem("tokens", "problem", problem)))
  checks.push(...warnings.map((warning) => fromProblem("tokens", "warning", warning)))
  const env = fs.statSync(path.join(dir, ".env"), { throwIfNoEntry: false })
  if (env && process.platform !== "win32" && env.mode & 0o044) {
    checks.push({ subject: ".env", status: "warning", summary: "other users can read it", details: ["chmod 600 .env"] })
  }
  return checks
}
