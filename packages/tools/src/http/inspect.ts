// What `check` and `doctor` say of the servants' `http` lists. Nothing is called.
import type { Problem } from "@village/core/problems/problem"
import type { Workspace } from "@village/core/workspace/workspace"
import type { HttpEntry } from "@village/core/world/http-list"
import { WORLD_PATH } from "@village/core/world/layout"
import * as Result from "effect/Result"
import { fillHeaders } from "../mcp/variables.ts"
import { headersFor } from "./headers.ts"

const CREDENTIAL = /auth|cookie|key|token|secret|password/i

const originOf = ({ url }: HttpEntry): string => URL.parse(url)?.origin ?? "https://wildcard.invalid"

/** Such as `GET https://crm.example.com/api/*, with CRM_TOKEN`. */
export function describeEntry(workspace: Workspace, entry: HttpEntry): string {
  const filled = Result.getOrUndefined(fillHeaders(entry.headers, originOf(entry), workspace))
  const names = [...(filled?.variables.keys() ?? [])].join(", ")
  return `${entry.methods.join(", ")} ${entry.url}${names && `, with ${names}`}`
}

/** No problem has an excerpt, since the line may hold a header. */
function warningsAbout(workspace: Workspace, id: string, entry: HttpEntry): Array<Problem> {
  const about = `the headers of \`${id}\` for ${entry.url}`
  const filled = headersFor(workspace, entry, originOf(entry))
  const written = Object.entries(entry.headers).filter(([name, value]) => CREDENTIAL.test(name) && !value.includes("$"))
  return [
    ...(Result.isFailure(filled) ? [{ path: WORLD_PATH, message: `${about} cannot be sent: ${filled.failure}` }] : []),
    ...written.map(([name]) => ({
      path: WORLD_PATH,
      message: `${about} spell out ${name}, and the journal keeps world.json`,
      fix: "put the value in .env, and write ${ITS_NAME} here",
    })),
  ]
}

export const httpWarnings = (workspace: Workspace): Array<Problem> =>
  workspace.world.agents.flatMap(({ id, http }) => http.flatMap((entry) => warningsAbout(workspace, id, entry)))
