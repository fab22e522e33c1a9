import path from "node:path"
import { secrecy } from "../../fence/fence.ts"
import { entryAt, follow, isWithin, type Link, realPath } from "../../fence/disk.ts"
import { survey } from "../../fence/survey.ts"
import { listFiles } from "../files/ripgrep.ts"
import type { ToolContext } from "../tool.ts"

export interface Documents {
  /** By resolved path, a stamp that changes whenever the file does. */
  readonly stamps: ReadonlyMap<string, string>
  /** For each source that could not be searched, why. */
  readonly skipped: ReadonlyArray<string>
}

/** The readable files in a servant's sources. Hidden and git-ignored files count only when they are named. */
export async function findDocuments(context: ToolContext, signal: AbortSignal): Promise<Documents> {
  const { workspace, servant, workDir } = context
  const whyUnreadable = secrecy(workspace.dir, survey([]), { workDirs: [], listed: [] })
  const stamps = new Map<string, string>()
  const skipped: Array<string> = []
  for (const source of servant.ragSources) {
    const { target, links } = follow(path.resolve(workspace.dir, source))
    if (target !== undefined && workDir !== undefined && linksOutOf(workDir, links, target)) {
      skipped.push(`${source} is a link out of the work folder. A person can put its real path in ragSources`)
      continue
    }
    const files = target === undefined ? undefined : await filesAt(target, signal)
    if (!files) skipped.push(`${source} is not a file or folder`)
    for (const file of files?.filter((found) => !whyUnreadable(found)) ?? []) {
      const entry = entryAt(file)
      if (entry) stamps.set(file, `${entry.ino}:${entry.size}:${entry.ctimeNs}`)
    }
  }
  return { stamps, skipped }
}

/** A servant's commands can make links in its work folder, so one there is not a person's leave to read elsewhere. */
function linksOutOf(workDir: string, links: ReadonlyArray<Link>, target: string): boolean {
  const root = realPath(workDir)
  return !isWithin(root, target) && links.some((link) => isWithin(root, link.path))
}

async function filesAt(place: string, signal: AbortSignal): Promise<ReadonlyArray<string> | undefined> {
  const entry = entryAt(place)
  if (!entry?.isDirectory()) return entry?.isFile() ? [place] : undefined
  const files = await listFiles(["--files", "--no-hidden", "--no-ignore-parent"], { cwd: place, target: "", signal })
  return files.map((file) => path.join(place, file))
}
