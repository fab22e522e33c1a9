import type { Workspace } from "@village/core/workspace/workspace"
import { describeEntry, httpWarnings } from "@village/tools/http/inspect"
import { type Check, fromProblem } from "./check.ts"

/** Where each servant may call, and with which variables, for someone who did not write the workspace. */
export function checkHttp(workspace: Workspace): Array<Check> {
  const lists = workspace.world.agents
    .filter(({ http }) => http.length > 0)
    .map(({ id, http }): Check => {
      const details = http.map((entry) => describeEntry(workspace, entry))
      return { subject: `servant \`${id}\``, status: "ok", summary: "may call", details }
    })
  return [...lists, ...httpWarnings(workspace).map((warning) => fromProblem("http", "warning", warning))]
}
