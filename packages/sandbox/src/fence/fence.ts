// The one check that every path from a model goes through. It gives back the resolved path, and a tool touches only that.
import path from "node:path"
import type { Workplace } from "@village/core/workspace/workspace"
import { expandPath, follow, isWithin } from "./disk.ts"
import { type FencedPath, fencedPaths, instructionPaths } from "./fenced-paths.ts"
import { secretFinder } from "./find-secrets.ts"
import { FenceRefusal } from "./refusal.ts"
import { isRepositorySetting, repositoryPaths } from "./repositories.ts"
import { resolveFence, type ResolvedFence } from "./resolved-fence.ts"
import { type ReadGrants, villageDataAround, whySecret } from "./secrets.ts"
import { type Survey, survey } from "./survey.ts"

/** What a tool means to do at a path. */
export type Intent =
  | "read"
  /** Make a folder, which changes nothing if it is there. */
  | "mkdir"
  /** Write at the place that the path leads to. */
  | "write"
  /** Take away the entry itself: a link, not what it leads to. */
  | "remove"

/** The fence as it stands now. Links can change between calls, so each call makes its own. */
export interface Fence {
  /** The work folder, resolved. */
  readonly root: string
  /** Resolves a path that a model gave, or throws the refusal. */
  readonly admit: (intent: Intent, given: string) => string
  /** The same for each entry found inside an admitted folder, taken as it is. */
  readonly admitEntry: (intent: Intent, file: string) => void
  /** For leaving files out of a listing or a search. */
  readonly isReadable: (file: string) => boolean
}

export const fenceOf = ({ workspace, servant, workDir, movedTo }: Workplace & { readonly workDir: string }): Fence =>
  fenceAround(workspace.dir, workDir, servant.readPaths, instructionPaths(workspace, movedTo))

export function fenceAround(
  workspaceDir: string,
  workDir: string,
  readPaths: ReadonlyArray<string>,
  instructions: ReadonlyArray<FencedPath> = [],
): Fence {
  const root = resolve(workDir, "The work folder")
  const found = survey([root])
  const listed = readPaths.map((written) => expandPath(workspaceDir, written))
  const whyUnreadable = readChecker(workspaceDir, found, { workDirs: [root], listed })
  const visited: Array<string> = []
  let resolved: ResolvedFence | undefined

  const check = (intent: Intent, file: string, name: string): void => {
    if (!isWithin(root, file)) throw refusal(name, "is outside the work folder. Use a path inside it")
    if (intent === "read") {
      const reason = whyUnreadable(file)
      if (reason) throw refusal(name, reason)
      return
    }
    resolved ??= resolveFence([
      ...fencedPaths(workspaceDir),
      ...instructions,
      ...repositoryPaths([...visited, ...found.workTrees]),
    ])
    if (isRepositorySetting(file) || resolved.holding(file) || villageDataAround(file, [root]))
      throw refusal(name, ONLY_PEOPLE)
    if (intent === "mkdir") return
    if (file === root) throw refusal(name, "is the work folder itself. Name a path inside it")
    const beyond = resolved.reachedThrough(file)
    if (beyond) throw refusal(name, `leads to ${path.relative(root, beyond.path)}, which ${ONLY_PEOPLE}`)
  }

  return {
    root,
    isReadable: (file) => whyUnreadable(file) === undefined,
    admit: (intent, given) => {
      // Not `path.resolve`: after a link, `..` is the parent of where the link leads.
      const spelt = path.isAbsolute(given) ? given : root + path.sep + given
      const file =
        intent === "remove"
          ? path.join(resolve(path.dirname(spelt), given), path.basename(spelt))
          : resolve(spelt, given)
      visited.push(...follow(spelt).traversed)
      resolved = undefined
      check(intent, file, given)
      return file
    },
    admitEntry: (intent, file) => check(intent, file, path.relative(root, file)),
  }
}

/** Tells why a servant may not see what is in a file, given by its resolved path in a tree that was surveyed. */
export function readChecker(
  workspaceDir: string,
  found: Survey,
  grants: ReadGrants,
): (file: string) => string | undefined {
  const own = resolveFence(fencedPaths(workspaceDir).filter((fenced) => fenced.unreadable))
  const secretKindOf = secretFinder(found, grants)
  return (file) => {
    if (own.holding(file)) return OWN_SECRET
    const kind = secretKindOf(file)
    return kind && whySecret(kind)
  }
}

/** The one gap in the fence: a servant's own Memory.md, so long as it is not another name for some other fenced file. */
export function admitMemory(workspaceDir: string, servantId: string): string {
  const agents = path.join(workspaceDir, "agents")
  const file = resolve(path.join(agents, servantId, "Memory.md"), "Memory.md")
  const others = resolveFence(fencedPaths(workspaceDir).filter((fenced) => fenced.path !== agents))
  const isAnotherPrompt = isWithin(resolve(agents, "agents"), file) && path.basename(file) !== "Memory.md"
  if (isAnotherPrompt || isRepositorySetting(file) || others.holding(file)) {
    throw refusal("Memory.md", `is a link to a file that ${ONLY_PEOPLE}`)
  }
  return file
}

const OWN_SECRET = "is behind the fence: it is this village's own keys or data, which not even `readPaths` opens"
const ONLY_PEOPLE = "is behind the fence: only a person can create, change, move or delete it"

const refusal = (name: string, reason: string) => new FenceRefusal(`Refused: ${name} ${reason}.`)

function resolve(absolute: string, name: string): string {
  const { target } = follow(absolute)
  if (target === undefined) throw new Error(`${name} goes through too many symbolic links.`)
  return target
}
