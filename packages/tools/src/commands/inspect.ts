// What `check` and `doctor` say of the servants that run commands or are programs. Nothing is started.
import path from "node:path"
import type { Problem } from "@village/core/problems/problem"
import type { Servant, Workspace } from "@village/core/workspace/workspace"
import { variable } from "@village/core/world/environment"
import { runRulesPath, WORLD_PATH } from "@village/core/world/layout"
import { matchesTool, namesBash } from "@village/core/world/tool-names"
import { entryAt, expandPath } from "@village/sandbox/fence/disk"
import { withScript } from "@village/sandbox/processes/confinement"
import { installedAs } from "@village/sandbox/processes/toolchains"
import { withheldVariables } from "@village/sandbox/processes/variables"
import * as Effect from "effect/Effect"
import { denyBesideBash, parsePattern, readRunRules, type RunRules } from "./run-rules.ts"

export interface Inspection {
  readonly problems: ReadonlyArray<Problem>
  /** What is valid, but will not do what its author hopes. */
  readonly warnings: ReadonlyArray<Problem>
}

const hasRun = ({ enabledTools = [] }: Servant): boolean => enabledTools.some((pattern) => matchesTool(pattern, "run"))

export const startsPrograms = (servant: Servant): boolean =>
  servant.command !== undefined || hasRun(servant) || namesBash(servant)

export const inspectCommands = Effect.fnUntraced(function* (workspace: Workspace): Effect.fn.Return<Inspection> {
  const problems: Array<Problem> = []
  const warnings: Array<Problem> = []
  for (const servant of workspace.servants.values()) {
    yield* Effect.match(readRunRules(workspace.dir, servant.id), {
      onFailure: (error) => problems.push(...error.problems),
      onSuccess: (rules) => {
        if (namesBash(servant) && rules.deny.length > 0) problems.push(denyBesideBash(servant.id))
        warnings.push(...ruleWarnings(servant, rules))
      },
    })
    if (startsPrograms(servant)) warnings.push(...servantWarnings(servant, workspace))
  }
  return { problems, warnings }
})

function* ruleWarnings(servant: Servant, { allow, deny }: RunRules): Generator<Problem> {
  const file = runRulesPath(servant.id)
  if (allow.length > 0 && !hasRun(servant)) {
    yield {
      path: file,
      message: `\`${servant.id}\` does not have the run tool`,
      fix: 'add "run" to its `enabledTools`',
    }
  }
  for (const pattern of [...allow, ...deny]) {
    if (!parsePattern(pattern).words.some((word) => word.includes("*"))) continue
    const fix = "a `*` stands for more arguments only at the end, after a space"
    yield { path: file, message: `\`${pattern}\` matches only a real \`*\``, fix }
  }
}

function* servantWarnings(servant: Servant, workspace: Workspace): Generator<Problem> {
  const { dir, env } = workspace
  const { id, command = [], workDir = "." } = servant
  const [program] = withScript(command, dir)
  const warning = (message: string, fix?: string): Problem => ({
    path: WORLD_PATH,
    message: `\`${id}\` ${message}`,
    fix,
  })

  if (servant.readOnly && !servant.sandbox) {
    const outcome = program ? "nothing keeps its program from writing" : "its commands are refused"
    yield warning(`is read-only and has no sandbox, so ${outcome}`)
  }
  if (
    program?.includes("/")
      ? !entryAt(path.resolve(dir, workDir, program))
      : program && !installedAs(program, process.env).length
  ) {
    yield warning(`runs \`${program}\`, which was not found`, "install it, or give its path from the workspace")
  }
  for (const name of withheldVariables({ workspace, servant }))
    yield warning(`lists ${name} in \`env\`, but no command is given a token or a signing secret`, "take it out")
  for (const name of servant.env)
    if (variable(env, name) === undefined) yield warning(`needs ${name}, which is not set`)
  for (const listed of [...servant.readPaths, ...servant.writePaths]) {
    if (!entryAt(expandPath(dir, listed))) yield warning(`lists ${listed}, which does not exist`, "create it first")
  }
}
