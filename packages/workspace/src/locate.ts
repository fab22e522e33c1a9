// Which workspace a command means when none is named. A workspace grants power, so one that a servant could have
// written is never taken for it.
import fs from "node:fs"
import { homedir } from "node:os"
import path from "node:path"
import { type Invalid, invalid } from "@village/core/problems/problem"
import { parseWorld } from "@village/core/workspace/assemble"
import { WORLD_PATH } from "@village/core/world/layout"
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import { readTextSync } from "./text-file.ts"

/** Where a project keeps its workspace. */
export const VILLAGE_FOLDER = "village"

export const foldersFrom = (dir: string): ReadonlyArray<string> =>
  dir === path.dirname(dir) ? [dir] : [dir, ...foldersFrom(path.dirname(dir))]

/** The top of the repository around a folder. A home folder that is one, as for dotfiles, is no project. */
export const repositoryAround = (dir: string): string | undefined =>
  foldersFrom(dir).find((folder) => folder !== homedir() && fs.existsSync(path.join(folder, ".git")))

const holds = (folder: string, inner: string): boolean => foldersFrom(inner).includes(folder)

/** Anybody can leave one in a shared folder such as /tmp. */
function isOurWorkspace(dir: string): boolean {
  const world = Result.getOrUndefined(
    Result.try(() => fs.statSync(path.join(dir, WORLD_PATH), { throwIfNoEntry: false })),
  )
  return world?.isFile() === true && [0, process.getuid?.() ?? 0].includes(world.uid)
}

/** The folders in which its servants can write. While its world.json is broken, that is taken to be its repository. */
function foldersWrittenBy(dir: string): ReadonlyArray<string> {
  const world = Result.flatMap(readTextSync(path.join(dir, WORLD_PATH), WORLD_PATH), (text) => parseWorld(text ?? ""))
  if (Result.isFailure(world)) return [repositoryAround(dir) ?? dir]
  return world.success.agents
    .flatMap(({ workDir, writePaths }) => [...(workDir === undefined ? [] : [workDir]), ...writePaths])
    .map((written) => path.resolve(dir, written.replace(/^~(?=\/|$)/, homedir)))
    .map((folder) => (fs.existsSync(folder) ? fs.realpathSync(folder) : folder))
}

export interface Located {
  readonly dir: string
  /** Nearer ones that were not trusted. */
  readonly passedOver: ReadonlyArray<string>
}

/** Gives `cwd` itself if nothing is found, and loading that then says what to do. */
export function locateWorkspace(cwd: string): Effect.Effect<Located, Invalid> {
  const places = foldersFrom(cwd).flatMap((folder) => [folder, path.join(folder, VILLAGE_FOLDER)])
  const found = [...new Set(places)].filter(isOurWorkspace)
  const reaches = (workspace: string, dir: string) => foldersWrittenBy(workspace).some((folder) => holds(folder, dir))
  const writersOf = (dir: string) => found.filter((other) => other !== dir && reaches(other, dir))
  const refuse = (dir: string, writer: string) =>
    Effect.fail(
      invalid(
        `${path.join(dir, WORLD_PATH)} could have been written by a servant of ${writer}`,
        "remove it if it is not yours, or name the workspace that you mean with `--workspace DIR`",
      ),
    )

  if (fs.existsSync(path.join(cwd, WORLD_PATH))) {
    // A project's village is used from the folders in which it works. One that has never run has written nothing.
    const writer = writersOf(cwd).find(
      (other) => path.basename(other) === VILLAGE_FOLDER && fs.existsSync(path.join(other, ".village")),
    )
    return writer ? refuse(cwd, writer) : Effect.succeed({ dir: cwd, passedOver: [] })
  }

  // Further away, a workspace has to do with this folder only if its servants work here.
  const repository = repositoryAround(cwd)
  const isNear = (dir: string) => (repository === undefined ? holds(dir, cwd) : holds(repository, dir))
  const candidates = found.filter((dir) => isNear(dir) || reaches(dir, cwd))
  const trusted = candidates.findIndex((dir) => writersOf(dir).length === 0)
  const [nearest] = candidates
  if (nearest !== undefined && trusted === -1) return refuse(nearest, writersOf(nearest).join(" or "))
  return Effect.succeed({ dir: candidates[trusted] ?? cwd, passedOver: candidates.slice(0, trusted) })
}
