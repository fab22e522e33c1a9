import path from "node:path"
import type { Servant } from "@village/core/world/workspace"
import * as Data from "effect/Data"
import { expandPath } from "../fence/disk.ts"
import type { ToolContext } from "../tools/tool.ts"
import { withScript } from "./script.ts"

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

/** A servant that is a program is often there to call a service of its own. A model's commands have to be given it. */
export const hasNetwork = ({ network, command }: Servant): boolean => network ?? command !== undefined

export function confinementOf({ workspace, servant, workDir }: ToolContext): Confinement {
  const expand = (written: string) => expandPath(workspace.dir, written)
  const work = workDir === undefined || servant.readOnly ? [] : [workDir]
  // The script of a servant that is a program is often kept in the workspace, or named by its full path.
  const own = servant.command
    ? [workspace.dir, ...withScript(servant.command, workspace.dir).filter((word) => path.isAbsolute(word))]
    : []
  return {
    form: servant.sandbox ? "strict" : "off",
    workspaceDir: workspace.dir,
    readable: [workDir ?? workspace.dir, ...own, ...servant.readPaths.map(expand)],
    writable: [...work, ...servant.writePaths.map(expand)],
    network: hasNetwork(servant),
  }
}
