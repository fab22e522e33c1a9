import path from "node:path"
import { entryAt } from "@village/sandbox/fence/disk"
import { fencedPaths } from "@village/sandbox/fence/fenced-paths"
import { createEmpty } from "@village/sandbox/processes/guarded-paths"
import { createWorkspace, type StartingPoint } from "@village/workspace/create"
import { locateWorkspace } from "@village/workspace/locate"
import { CODING, workspaceForProject } from "@village/workspace/project"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import { WorkspaceFlag } from "../program/flags.ts"
import { print, styled, warn } from "../terminal/output.ts"

// This runs from the bundle, in dist/.
const PACKAGE_ROOT = path.dirname(import.meta.dirname)

type Input = StartingPoint & { readonly dir: Option.Option<string> }

export const init = Effect.fnUntraced(function* ({ template, language, ...input }: Input) {
  const cwd = process.cwd()
  const named = Option.getOrUndefined(input.dir) ?? (yield* WorkspaceFlag)
  const dir = named ?? (template === CODING ? path.relative(cwd, workspaceForProject(cwd)) || "." : ".")
  const { written, kept, ignored, project } = yield* createWorkspace(dir, PACKAGE_ROOT, { template, language })
  if (project) makeFencedFiles(path.resolve(dir))

  print(`Made a village in ${path.resolve(dir)}:`)
  for (const name of written) print(styled("dim", `  ${name}`))
  if (ignored.length > 0) print(styled("dim", `  .gitignore: added ${ignored.join(" and ")}`))
  for (const name of kept) warn(`${name} was there already, and is unchanged`)
  for (const check of project?.checks ?? []) print(`Required check: ${check.join(" ")}`)
  if (project?.checks.length === 0)
    print("No tests were found. Name their command in world.json's `gates.completion.checks`.")
  const located = yield* Effect.option(locateWorkspace(cwd))
  const isFound = Option.exists(located, (found) => found.dir === path.resolve(dir))
  const where = isFound ? "" : ` -w ${/^[\w./-]+$/.test(dir) ? dir : "DIR"}`
  if (language !== "en") {
    print("\nThe embedded chat model writes only English. For replies in this language, set up a hosted one or Ollama.")
  }
  print("\nNext:")
  if (written.includes("README.md")) print(`  read ${path.join(dir, "README.md")}`)
  print(`  village run${where} "your request"`)
  print(`  village doctor${where}`, styled("dim", "   (shows which models are used, and how to change them)"))
})

/** The first command would make these, where they would pass for its own changes to the project. */
function makeFencedFiles(dir: string): void {
  for (const fenced of fencedPaths(dir))
    if (fenced.kind === "file" && path.dirname(fenced.path) === dir && !entryAt(fenced.path)) createEmpty(fenced)
}
