// Whether the completion gate's checks suit the folder in which they would run. None is started.
import fs from "node:fs"
import path from "node:path"
import type { Workspace } from "@village/core/workspace/workspace"
import { installedAs } from "@village/sandbox/processes/toolchains"
import { lackingFor, testCommandsOf } from "@village/workspace/test-commands"
import type { Check } from "./check.ts"

const KEY = "`gates.completion.checks` in world.json"

export function checkRequiredChecks({ dir, world, servants }: Workspace): Array<Check> {
  const gated = [...servants.values()].find(({ enabledTools }) => enabledTools?.includes("completion_gate"))
  const { workDir } = gated ?? [...servants.values()].find((servant) => servant.workDir !== undefined) ?? {}
  const checks = world.gates?.completion.checks ?? []
  if (workDir === undefined || (checks.length === 0 && !gated)) return []
  const project = path.resolve(dir, workDir)
  if (!fs.existsSync(project)) return []

  const detected = testCommandsOf(project)
  const fix = detected.length > 0 ? `set ${KEY} to ${JSON.stringify(detected)}` : `name your test command in ${KEY}`
  if (checks.length === 0)
    return [
      { subject: "required checks", status: "warning", summary: "there are none, so no test is run", details: [fix] },
    ]

  return checks.map((command): Check => {
    const subject = `check \`${command.join(" ")}\``
    const lacking = lackingFor(command, project)
    if (lacking) return { subject, status: "warning", summary: `${project} has no ${lacking}`, details: [fix] }
    const missing = missingProgram(command, project)
    return missing
      ? {
          subject,
          status: "warning",
          summary: `\`${missing}\` was not found`,
          details: [`install it, or correct ${KEY}`],
        }
      : { subject, status: "ok", summary: `runs in ${project}` }
  })
}

function missingProgram([program, ...args]: readonly [string, ...Array<string>], project: string): string | undefined {
  const isThere = (name: string): boolean =>
    name.includes("/") ? fs.existsSync(path.resolve(project, name)) : installedAs(name, process.env).length > 0
  // Installing the module puts a program of its name beside Python's own.
  const needed = args[0] === "-m" && args[1] === "pytest" ? [program, program.replace(/[^/]*$/, "pytest")] : [program]
  return needed.find((name) => !isThere(name))
}
