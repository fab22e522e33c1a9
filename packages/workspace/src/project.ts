// The `coding` template is fitted to the project that it is to work on.
import fs from "node:fs"
import path from "node:path"
import { WORLD_PATH } from "@village/core/world/layout"
import { foldersFrom, repositoryAround, VILLAGE_FOLDER } from "./locate.ts"
import { testCommandsOf } from "./test-commands.ts"

export const CODING = "coding"

export interface Project {
  /** From the workspace. */
  readonly workDir: string
  /** The workspace, from the project. */
  readonly villageDir: string
  readonly checks: ReturnType<typeof testCommandsOf>
}

const hasTests = (folder: string): boolean => fs.existsSync(folder) && testCommandsOf(folder).length > 0

/** Where the workspace goes when no folder is named: beside a project's own files, never among them. */
export function workspaceForProject(cwd: string): string {
  const project = repositoryAround(cwd) ?? (hasTests(cwd) ? cwd : undefined)
  if (project === undefined) return cwd
  // A village that is there already is not to get a rival.
  return fs.existsSync(path.join(project, WORLD_PATH)) ? project : path.join(project, VILLAGE_FOLDER)
}

/** The project that a workspace in `dir` belongs to: the nearest folder with tests, within the repository. */
export function projectAround(dir: string): Project {
  const start = path.basename(dir) === VILLAGE_FOLDER && repositoryAround(dir) !== dir ? path.dirname(dir) : dir
  const top = repositoryAround(start) ?? (hasTests(start) ? start : dir)
  const project = foldersFrom(start).find((folder) => folder.length > top.length && hasTests(folder)) ?? top
  return {
    workDir: path.relative(dir, project) || ".",
    villageDir: path.relative(project, dir) || ".",
    checks: hasTests(project) ? testCommandsOf(project) : [],
  }
}

/** One of the template's files, which are written for a Node project with its workspace in village/. */
export const fittedTo = ({ workDir, villageDir, checks }: Project, text: string): string =>
  text
    .replaceAll('"workDir": ".."', () => `"workDir": ${JSON.stringify(workDir)}`)
    .replace('[["npm", "test"]]', () => JSON.stringify(checks).replaceAll(",", ", "))
    .replace("VILLAGE_DIR: village", () => `VILLAGE_DIR: ${JSON.stringify(villageDir)}`)
