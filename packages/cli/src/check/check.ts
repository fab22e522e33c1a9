import { formatProblem, type Invalid, type Problem } from "@village/core/problems/problem"
import { desktopSettings } from "@village/core/workspace/ignored-settings"
import { judgeProblems, judgeStatus, usesDecisionModel } from "@village/core/workspace/judge-status"
import type { Workspace } from "@village/core/workspace/workspace"
import { readTokens } from "@village/core/world/tokens"
import { hooksFile } from "@village/server/hooks/file"
import { inspectReceivers } from "@village/server/notices/inspect"
import { schedulesFile } from "@village/server/schedules/file"
import { inspectTriggers } from "@village/server/triggers/file"
import { inspectCommands } from "@village/tools/commands/inspect"
import { httpWarnings } from "@village/tools/http/inspect"
import { skillWarnings } from "@village/tools/instructions/inspect"
import { inspectMcp } from "@village/tools/mcp/inspect"
import { idleToolSettings, missingFirstTools } from "@village/village/tools/inspect"
import { warningsAbout } from "@village/workbench/judges/warnings"
import { trainingCasesOf } from "@village/workspace/cases"
import { loadWorkspace } from "@village/workspace/load"
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import { ExitCode } from "../program/exit-code.ts"
import type { Handler } from "../program/lazy.ts"
import { note, print, printJson, styled, warn } from "../terminal/output.ts"
import { printTable } from "../terminal/table.ts"

interface Report {
  readonly judges: ReadonlyArray<{ readonly id: string; readonly name: string; readonly status: string }>
  readonly problems: ReadonlyArray<Problem>
  /** What is valid, but will not do what its author hopes. */
  readonly warnings: ReadonlyArray<Problem>
}

interface Input {
  readonly strict: boolean
  readonly json: boolean
}

export const check: Handler<Input> = Effect.fnUntraced(function* ({ workspace, strict, json }) {
  const report = yield* loadWorkspace(workspace).pipe(
    Effect.flatMap((loaded) => inspect(loaded, strict)),
    Effect.catchTag("Invalid", ({ problems }) => Effect.succeed<Report>({ judges: [], problems, warnings: [] })),
  )
  const ok = report.problems.length === 0
  if (json) printJson({ ok, ...report })
  else show(report)
  return ok ? ExitCode.ok : ExitCode.invalid
})

const inspect = Effect.fnUntraced(function* (workspace: Workspace, strict: boolean): Effect.fn.Return<Report, Invalid> {
  const judges = [...workspace.judges.values()]
  const { whyNoDecisionModel } = workspace
  const doubts = [
    ...(yield* Effect.forEach(judges, (judge) => warningsAbout(workspace, judge))).flat(),
    ...idleToolSettings(workspace, []),
    ...(yield* Effect.promise(() => skillWarnings(workspace))),
  ]
  const tools = [
    yield* inspectCommands(workspace),
    inspectMcp(workspace),
    readTokens(workspace.world, workspace.env),
    inspectTriggers(workspace, schedulesFile),
    inspectTriggers(workspace, hooksFile),
    inspectReceivers(workspace),
  ]
  return {
    judges: judges.map((judge) => ({ id: judge.id, name: judge.name, status: judgeStatus(workspace, judge).status })),
    problems: [
      ...judges.flatMap((judge) => judgeProblems(workspace, judge)),
      ...judges.flatMap((judge) => trainingCasesOf(workspace, judge)?.strayLabels ?? []),
      ...(yield* missingFirstTools(workspace)),
      ...tools.flatMap(({ problems }) => problems),
      ...(strict ? doubts : []),
    ],
    // A missing key is no fault of the files, so a workspace can be checked where its keys are not.
    warnings: [
      ...workspace.models.values().flatMap((model) => (Result.isFailure(model) ? [model.failure] : [])),
      ...(whyNoDecisionModel && usesDecisionModel(workspace) ? [whyNoDecisionModel] : []),
      ...desktopSettings(workspace),
      ...httpWarnings(workspace),
      ...tools.flatMap(({ warnings }) => warnings),
      ...(strict ? [] : doubts),
    ],
  }
})

function show({ judges, problems, warnings }: Report): void {
  if (judges.length) {
    printTable(
      ["JUDGE", "NAME", "STATUS"],
      judges.map(({ id, name, status }) => [id, name, styled(status === "active" ? "green" : "yellow", status)]),
    )
  }
  for (const warning of warnings) warn(formatProblem(warning))
  for (const problem of problems) note(formatProblem(problem))
  if (problems.length) note(styled("red", problems.length === 1 ? "1 problem" : `${problems.length} problems`))
  else print("The workspace is valid.")
}
