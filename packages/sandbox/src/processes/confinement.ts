import path from "node:path"
import { limits } from "@village/core/limits"
import type { Servant, Workplace, Workspace } from "@village/core/workspace/workspace"
import { namesBash } from "@village/core/world/tool-names"
import * as Data from "effect/Data"
import { entryAt, expandPath, realPath } from "../fence/disk.ts"
import { type FencedPath, instructionPaths } from "../fence/fenced-paths.ts"
import type { ReadGrants } from "../fence/secrets.ts"
import type { Program } from "./process-tree.ts"

/** What a program may touch. Whatever this grants, the fenced paths stay as they are. */
export interface Confinement extends ReadGrants {
  /**
   * `strict` reads the system and `readable`, and writes `writable` and a scratch folder.
   * `loose` reaches all that its user can, but for the fenced paths and the secrets. `off` has no sandbox.
   */
  readonly form: "strict" | "loose" | "off"
  readonly workspaceDir: string
  /** In either form, these folders are searched for secrets. */
  readonly readable: ReadonlyArray<string>
  /** So are these, and the repositories in them are fenced. */
  readonly writable: ReadonlyArray<string>
  /** Fenced besides the workspace's own paths. */
  readonly instructions?: ReadonlyArray<FencedPath>
  /** A workspace that lies below a writable folder takes no new names, and so needs no empty stand-ins. */
  readonly freezesWorkspace?: boolean
  /** Hidden files read as empty, where they would otherwise be refused. */
  readonly emptiesSecrets?: boolean
  readonly network: boolean
  readonly limits?: UsageLimits | undefined
  /** A folder for temporary files that outlasts the program. */
  readonly tmp?: string
}

/** For all the processes of a program together. */
export interface UsageLimits {
  readonly memoryMb: number
  readonly processes: number
}

/** A program could not be started, or was stopped to keep the fence whole. The message says what to do. */
export class SandboxFailure extends Data.TaggedError("SandboxFailure")<{ readonly message: string }> {}

/** A servant that is a program is often there to call a service of its own. A model's commands have to be given it. */
export const hasNetwork = ({ network, command }: Servant): boolean => network ?? command !== undefined

/** A person chose what a servant that is a program runs, so it has only the limits that they set. */
function limitsOf({ command, maxMemoryMb, maxProcesses }: Servant): UsageLimits | undefined {
  if (!command)
    return { memoryMb: maxMemoryMb ?? limits.commandMemoryMb, processes: maxProcesses ?? limits.commandProcesses }
  const isLimited = maxMemoryMb !== undefined || maxProcesses !== undefined
  return isLimited ? { memoryMb: maxMemoryMb ?? Infinity, processes: maxProcesses ?? Infinity } : undefined
}

export function confinementOf({ workspace, servant, workDir, movedTo }: Workplace): Confinement {
  const expand = (written: string) => expandPath(workspace.dir, written)
  const workDirs = workDir === undefined ? [] : [workDir]
  const readPaths = servant.readPaths.map(expand)
  const writePaths = servant.writePaths.map(expand)
  // The script of a servant that is a program is often kept in the workspace, or named by its full path.
  const named = withScript(servant.command ?? [], workspace.dir).filter((word) => path.isAbsolute(word))
  return {
    form: servant.sandbox ? "strict" : "off",
    workspaceDir: workspace.dir,
    workDirs,
    listed: [...readPaths, ...writePaths, ...named.filter(isFile)],
    readable: [
      workDir ?? workspace.dir,
      ...(servant.command ? [workspace.dir] : []),
      ...named,
      ...readPaths,
      ...servant.skills.map(expand),
    ],
    writable: [...(servant.readOnly ? [] : workDirs), ...writePaths],
    instructions: instructionPaths(workspace, movedTo),
    // A servant with a shell works in somebody's repository, where the stand-ins would be left as untracked files.
    freezesWorkspace: namesBash(servant),
    network: hasNetwork(servant),
    limits: limitsOf(servant),
  }
}

/** A refused file is a device, and pytest before version 8 stops at one that it meets while it looks for tests. */
export const confinementFor = (workplace: Workplace, commandLine: string): Confinement => ({
  ...confinementOf(workplace),
  emptiesSecrets: /\bpytest\b/.test(commandLine),
})

/** A server works wherever the servants do. The folders that its settings name are where it is most likely to read. */
export function confinementOfServer(
  { argv, cwd, variables }: Program,
  { sandbox, readPaths }: { readonly sandbox: boolean; readonly readPaths: ReadonlyArray<string> },
  workspace: Workspace,
): Confinement {
  const expand = (written: string) => expandPath(workspace.dir, written)
  const ofServants = workspace.servants.values().flatMap(({ workDir }) => (workDir ? [expand(workDir)] : []))
  const workDirs = [...new Set([...ofServants, ...(cwd === expand(".") ? [] : [cwd])])]
  const named = [...argv, ...Object.values(variables)]
    .flatMap((word) => word?.replace(/^--[\w-]+=/, "") || [])
    .map((word) => expandPath(cwd, word))
    .filter(entryAt)
  return {
    form: sandbox ? "loose" : "off",
    workspaceDir: workspace.dir,
    workDirs,
    listed: [...readPaths.map(expand), ...named.filter(isFile)],
    readable: named.filter((file) => !isFile(file)),
    writable: [...new Set([workspace.dir, ...workDirs])],
    instructions: instructionPaths(workspace),
    network: true,
  }
}

const isFile = (file: string): boolean => entryAt(realPath(file))?.isFile() === true

/**
 * A servant's `command`, with the first word that names a file of the workspace made absolute. The program starts in its
 * work folder, where its script is not, and where another servant could put a file of the same name.
 */
export function withScript(command: ReadonlyArray<string>, workspaceDir: string): ReadonlyArray<string> {
  const script = command.findIndex((word, index) => {
    const isOnSearchPath = index === 0 && !word.includes("/")
    return !isOnSearchPath && !path.isAbsolute(word) && entryAt(realPath(path.join(workspaceDir, word)))?.isFile()
  })
  return command.map((word, index) => (index === script ? path.join(workspaceDir, word) : word))
}
