import fs from "node:fs"
import path from "node:path"
import { judgeStatus } from "@village/core/judges/status"
import type { Workspace } from "@village/core/world/workspace"
import type { Check } from "./check.ts"

export function checkWorkspace(workspace: Workspace): Array<Check> {
  const { dir, servants, judges, reception } = workspace
  const details = [`servants: ${servants.size}, judges: ${judges.size}, reception: ${reception || "none"}`]
  const checks: Array<Check> = [{ subject: "workspace", status: "ok", summary: dir, details }]

  for (const judge of judges.values()) {
    const { status } = judgeStatus(workspace, judge)
    if (status === "active" || status === "disabled") continue
    const summary = `not active (${status})`
    checks.push({ subject: `judge \`${judge.id}\``, status: "warning", summary, details: ["see `village check`"] })
  }
  for (const { id, workDir } of servants.values()) {
    if (workDir === undefined || fs.existsSync(path.resolve(dir, workDir))) continue
    checks.push({ subject: `servant \`${id}\``, status: "warning", summary: `its workDir, ${workDir}, does not exist` })
  }
  const env = fs.statSync(path.join(dir, ".env"), { throwIfNoEntry: false })
  if (env && process.platform !== "win32" && env.mode & 0o044) {
    checks.push({ subject: ".env", status: "warning", summary: "other users can read it", details: ["chmod 600 .env"] })
  }
  return checks
}
