import path from "node:path"
import { readability } from "../../fence/fence.ts"
import { entryAt, follow } from "../../fence/follow.ts"
import { listFiles } from "../files/ripgrep.ts"

export interface Documents {
  /** By resolved path, a stamp that changes whenever the file does. */
  readonly stamps: ReadonlyMap<string, string>
  /** The sources that are neither a file nor a folder. */
  readonly missing: ReadonlyArray<string>
}

/** The readable files in a servant's sources. Hidden and git-ignored files count only when they are named. */
export async function findDocuments(
  workspaceDir: string,
  sources: ReadonlyArray<string>,
  signal: AbortSignal,
): Promise<Documents> {
  const isReadable = readability(workspaceDir)
  const stamps = new Map<string, string>()
  const missing: Array<string> = []
  for (const source of sources) {
    const files = await filesAt(follow(path.resolve(workspaceDir, source)).target, signal)
    if (!files) missing.push(source)
    for (const file of files?.filter(isReadable) ?? []) {
      const entry = entryAt(file)
      if (entry) stamps.set(file, `${entry.ino}:${entry.size}:${entry.ctimeNs}`)
    }
  }
  return { stamps, missing }
}

async function filesAt(place: string | undefined, signal: AbortSignal): Promise<ReadonlyArray<string> | undefined> {
  if (place === undefined) return undefined
  const entry = entryAt(place)
  if (!entry?.isDirectory()) return entry?.isFile() ? [place] : undefined
  const files = await listFiles(["--files", "--no-hidden", "--no-ignore-parent"], { cwd: place, target: "", signal })
  return files.map((file) => path.join(place, file))
}
