import path from "node:path"
import type { Workplace } from "@village/core/workspace/workspace"
import {
  entryAt,
  expandPath,
  follow,
  isWithin,
  selfAndAncestors,
  type Link,
  realPath,
} from "@village/sandbox/fence/disk"
import { readChecker } from "@village/sandbox/fence/fence"
import { ignoredSecrets } from "@village/sandbox/fence/ignored"
import { workTreeOf } from "@village/sandbox/fence/repositories"
import type { ReadGrants } from "@village/sandbox/fence/secrets"
import { survey } from "@village/sandbox/fence/survey"
import { trustedCopyOf } from "@village/sandbox/processes/toolchains"
import { listFiles } from "../files/ripgrep.ts"

export interface Documents {
  /** By resolved path, a stamp that changes whenever the file does. */
  readonly stamps: ReadonlyMap<string, string>
  /** For each source that could not be searched, why. */
  readonly skipped: ReadonlyArray<string>
}

/** The readable files in a servant's sources. Hidden and git-ignored files count only when they are named. */
export async function findDocuments(context: Workplace, signal: AbortSignal): Promise<Documents> {
  const { workspace, servant, workDir } = context
  const grants = {
    workDirs: workDir === undefined ? [] : [workDir],
    listed: servant.readPaths.map((written) => expandPath(workspace.dir, written)),
  }
  const stamps = new Map<string, string>()
  const skipped: Array<string> = []
  for (const source of servant.ragSources) {
    const { target, links } = follow(path.resolve(workspace.dir, source))
    if (target !== undefined && workDir !== undefined && linksOutOf(workDir, links, target)) {
      skipped.push(`${source} is a link out of the work folder. A person can put its real path in ragSources`)
      continue
    }
    const files = target === undefined ? undefined : await filesAt(target, grants, signal)
    if (target === undefined || !files) {
      skipped.push(`${source} is not a file or folder`)
      continue
    }
    // It may be the name of a link on the way that makes a source secret.
    const found = survey([target])
    found.links.push(...links.map((link) => link.path))
    const whyUnreadable = readChecker(workspace.dir, found, grants)
    const reason = whyUnreadable(target)
    if (reason) skipped.push(`${source} ${reason}`)
    for (const file of files.filter((listed) => !whyUnreadable(listed))) {
      const entry = entryAt(file)
      if (entry) stamps.set(file, `${entry.ino}:${entry.size}:${entry.ctimeNs}`)
    }
  }
  return { stamps, skipped }
}

/** A servant's commands can make links in its work folder, so a link there does not permit reading elsewhere. */
function linksOutOf(workDir: string, links: ReadonlyArray<Link>, target: string): boolean {
  const root = realPath(workDir)
  return !isWithin(root, target) && links.some((link) => isWithin(root, link.path))
}

async function filesAt(
  place: string,
  grants: ReadGrants,
  signal: AbortSignal,
): Promise<ReadonlyArray<string> | undefined> {
  const entry = entryAt(place)
  if (!entry?.isDirectory()) return entry?.isFile() ? [place] : undefined
  // With the ignore files above it, ripgrep would find nothing in a source that is itself ignored.
  const names = await listFiles(["--files", "--no-hidden", "--no-ignore-parent"], { cwd: place, target: "", signal })
  const workTree = workTreeOf(place)
  const git = trustedCopyOf("git", grants.workDirs)
  const ignored = workTree === undefined ? [] : await ignoredSecrets(workTree, grants, git, signal)
  const closed = new Set(ignored.some((file) => isWithin(file, place)) ? [] : ignored)
  return names
    .map((name) => path.join(place, name))
    .filter((file) => !selfAndAncestors(file).some((up) => closed.has(up)))
}
