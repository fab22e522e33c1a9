// What a snapshot leaves out: what git ignores, whether or not the folder is a repository.
import { hash } from "node:crypto"
import { readFileSync } from "node:fs"
import path from "node:path"
import { entryAt, selfAndAncestors } from "@village/sandbox/fence/disk"
import { listIgnored } from "@village/sandbox/fence/git"
import { trustedCopyOf } from "@village/sandbox/processes/toolchains"
import ignore, { type Ignore } from "ignore"

/** Too large to copy, even where nobody has written a .gitignore. */
const PACKAGES = "node_modules"

/** What one folder adds to the rules. */
interface FolderRules {
  readonly patterns?: string
  /** The rules from further up do not reach into it. */
  readonly isRepository?: true
  /** The files that git tracks although a pattern matches them. */
  readonly tracked?: ReadonlyArray<string>
}

/** The patterns that apply in a folder, the nearest first. */
export interface Rules {
  readonly digest: string
  readonly layers: ReadonlyArray<{ readonly folder: string; readonly patterns: Ignore }>
}

const NO_RULES: Rules = { digest: "", layers: [] }

export function isIgnored({ layers }: Rules, file: string, isFolder: boolean): boolean {
  for (const { folder, patterns } of layers) {
    const { ignored, unignored } = patterns.test(path.relative(folder, file) + (isFolder ? "/" : ""))
    if (ignored || unignored) return ignored
  }
  return path.basename(file) === PACKAGES
}

function patternsIn(file: string): string {
  try {
    return entryAt(file)?.isFile() ? `${readFileSync(file, "utf8")}\n` : ""
  } catch {
    return ""
  }
}

/**
 * The rules as one request first met them. If it could change them, a file that ceased to be ignored would seem to be
 * its own work, and undoing would delete it.
 */
export class RuleBook {
  readonly #root: string
  readonly #signal: AbortSignal
  readonly #met: Map<string, FolderRules>
  /** The ignored files that git tracks, in the folders that have been entered. */
  readonly tracked: Array<string> = []

  constructor(root: string, stored: string | undefined, signal: AbortSignal) {
    this.#root = root
    this.#signal = signal
    this.#met = new Map(JSON.parse(stored ?? "[]") as Array<[string, FolderRules]>)
  }

  get stored(): string {
    return JSON.stringify([...this.#met])
  }

  /** What reaches the work folder from a repository around it. One that ignores the whole work folder has no say. */
  async around(): Promise<Rules> {
    const above = selfAndAncestors(this.#root).slice(1)
    const top = above.findIndex((folder) => entryAt(path.join(folder, ".git")))
    let rules = NO_RULES
    for (const folder of above.slice(0, top + 1).reverse()) rules = await this.enter(folder, rules)
    return isIgnored(rules, this.#root, true) ? NO_RULES : rules
  }

  /** `names` are those in the folder. Knowing them spares two looks at the disk for each. */
  async enter(folder: string, outer: Rules, names?: ReadonlyArray<string>): Promise<Rules> {
    const hasNone = names?.every((name) => name !== ".gitignore" && name !== ".git")
    const own = this.#met.get(folder) ?? (hasNone ? {} : await this.#read(folder))
    this.#met.set(folder, own)
    for (const file of own.tracked ?? []) this.tracked.push(file)
    const { digest, layers } = own.isRepository ? NO_RULES : outer
    if (!own.patterns) return { digest, layers }
    const patterns = ignore({ ignorecase: false, allowRelativePaths: true }).add(own.patterns)
    return { digest: hash("sha1", digest + folder + own.patterns), layers: [{ folder, patterns }, ...layers] }
  }

  async #read(folder: string): Promise<FolderRules> {
    const patterns = patternsIn(path.join(folder, ".gitignore"))
    if (!entryAt(path.join(folder, ".git"))) return patterns ? { patterns } : {}
    const git = trustedCopyOf("git", [this.#root])
    const which = ["--cached", `--exclude=${PACKAGES}`]
    // A repository that git cannot read is no reason to refuse a write.
    const tracked = await listIgnored(folder, git, this.#signal, which).catch(() => [])
    return { patterns: patternsIn(path.join(folder, ".git/info/exclude")) + patterns, isRepository: true, tracked }
  }
}
