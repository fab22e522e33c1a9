import { homedir } from "node:os"
import path from "node:path"
import * as Data from "effect/Data"
import type { ToolContext } from "../tools/tool.ts"

/** What a program may touch. Whatever this grants, the fenced paths stay as they are. */
export interface Confinement {
  /**
   * `strict` reads the system and `readable`, and writes `writable` and a scratch folder.
   * `loose` reaches all that its user can, but for the fenced paths. `off` has no sandbox.
   */
  readonly form: "strict" | "loose" | "off"
  readonly workspaceDir: string
  readonly readable: ReadonlyArray<string>
  /** In either form, the repositories in these folders are fenced too. */
  readonly writable: ReadonlyArray<string>
  readonly network: boolean
}

/** A program could not be started, or was stopped to keep the fence whole. The message says what to do. */
export class SandboxFailure extends Data.TaggedError("SandboxFailure")<{ readonly message: string }> {}

/** A path as a person writes it in a workspace's files: from the workspace, or from `~`. */
export const expandPath = (workspaceDir: string, written: string): string =>
  path.resolve(workspaceDir, written.replace(/^~(?=\/|$)/, homedir))

export function confinementOf({ workspace, servant, workDir }: ToolContext): Confinement {
  const expand = (written: string) => expandPath(workspace.dir, written)
  const work = workDir === undefined || servant.readOnly ? [] : [workDir]
  // A servant that is a program is there to call its own service, and its script is often kept in the workspace.
  const own = servant.command ? [workspace.dir, ...servant.command.filter((word) => path.isAbsolute(word))] : []
  return {
    form: servant.sandbox ? "strict" : "off",
    workspaceDir: workspace.dir,
    readable: [workDir ?? workspace.dir, ...own, ...servant.readPaths.map(expand)],
    writable: [...work, ...servant.writePaths.map(expand)],
    network: servant.network ?? servant.command !== undefined,
  }
}
