import { inspectMcp } from "@village/tools/mcp/inspect"
import { databaseUrl } from "@village/workspace/environment"
import { loadWorkspace } from "@village/workspace/load"
import * as Effect from "effect/Effect"
import { ExitCode } from "../program/exit-code.ts"
import type { Handler } from "../program/lazy.ts"
import { print, printJson, styled } from "../terminal/output.ts"
import { type Check, fromProblem, type Status } from "./check.ts"
import { checkFence } from "./fence.ts"
import { checkHttp } from "./http.ts"
import { callPostgres, checkSqlite, IN_POSTGRES } from "./journal.ts"
import { checkModels } from "./models.ts"
import { checkHooks, checkNotices } from "./notices.ts"
import { checkRequiredChecks } from "./required-checks.ts"
import { checkWorkspace } from "./workspace.ts"

const MARKS = { ok: styled("green", "✓"), warning: styled("yellow", "!"), problem: styled("red", "✗") }

export const doctor: Handler<{ readonly live: boolean; readonly json: boolean }> = Effect.fnUntraced(function* (input) {
  const workspace = yield* loadWorkspace(input.workspace)
  const isPostgres = databaseUrl(workspace.env) !== undefined
  const { servers, problems, warnings } = inspectMcp(workspace)
  const checks = [
    ...checkWorkspace(workspace),
    isPostgres ? IN_POSTGRES : yield* checkSqlite(workspace.dir),
    ...checkModels(workspace),
    ...checkHttp(workspace),
    ...checkRequiredChecks(workspace),
    ...checkHooks(workspace),
    ...(yield* checkNotices(workspace)),
    ...(yield* checkFence(workspace, servers)),
    ...problems.map((problem) => fromProblem(problem.path ?? "mcp.json", "problem", problem)),
    ...warnings.map((warning) => fromProblem(warning.path ?? "mcp.json", "warning", warning)),
  ]
  const live = input.live ? yield* Effect.promise(() => import("./live.ts")) : undefined
  const calls = live
    ? [
        ...(isPostgres ? [yield* callPostgres(workspace.dir)] : []),
        ...(yield* live.callModels(workspace)),
        ...(yield* live.startServers(servers, workspace)),
      ]
    : []
  const has = (list: ReadonlyArray<Check>, status: Status) => list.some((check) => check.status === status)
  const code = has(checks, "problem") ? ExitCode.invalid : has(calls, "problem") ? ExitCode.failed : ExitCode.ok

  if (input.json) printJson({ ok: code === ExitCode.ok, checks: [...checks, ...calls] })
  else for (const check of [...checks, ...calls]) show(check)
  return code
})

function show({ status, subject, summary, details = [] }: Check): void {
  print(MARKS[status], " ", styled("bold", subject), `: ${summary}`)
  for (const detail of details) print(styled("dim", `    ${detail}`))
}
