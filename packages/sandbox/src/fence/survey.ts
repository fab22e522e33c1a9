// One walk through a tree, for all that the fence has to find by looking.
import { accessSync, constants, lstatSync, readdirSync } from "node:fs"
import path from "node:path"
import { isOutOfDescriptors } from "./disk.ts"
import { isVillageData, mayBeSecret } from "./secrets.ts"
import { cacheUntilChanged } from "./while-unchanged.ts"

export interface Survey {
  /** The files that may be secrets, and villages' data folders. */
  readonly suspects: Array<string>
  /** The same, where they are symbolic links. */
  readonly links: Array<string>
  readonly sockets: Array<string>
  /** The folders that hold a `.git`. */
  readonly workTrees: Array<string>
  /** Folders that could not be looked into. Their owner could open them again, and they may hold anything. */
  readonly unsearchable: Array<string>
}

interface Listing extends Survey {
  readonly folders: Array<string>
}

const COLLECTED = ["suspects", "links", "sockets", "workTrees", "unsearchable"] as const

/** Only the top of these is looked at. What packages ship is public, and their installers must be able to replace it. */
const SKIMMED = /\/(?:node_modules|site-packages|\.git|\.cargo\/registry|go\/pkg\/mod)$/
const KERNEL = new Set(["/proc", "/sys", "/dev"])

/** Looks `depth` levels into each of some resolved folders. Links are not followed. */
export function survey(roots: ReadonlyArray<string>, depth = Infinity): Survey {
  const found = emptyListing()
  const seen = new Set(KERNEL)
  const visit = (folder: string, levels: number): void => {
    if (seen.has(folder)) return
    seen.add(folder)
    const listing = listingOf(folder)
    for (const key of COLLECTED) for (const file of listing[key]) found[key].push(file)
    if (levels > 1 && !SKIMMED.test(folder)) for (const inner of listing.folders) visit(inner, levels - 1)
  }
  for (const root of roots) visit(root, depth)
  return found
}

const emptyListing = (): Listing => ({
  suspects: [],
  links: [],
  sockets: [],
  workTrees: [],
  unsearchable: [],
  folders: [],
})

function listingOf(folder: string): Listing {
  try {
    const entry = lstatSync(folder, { throwIfNoEntry: false })
    return entry?.isDirectory() ? list(folder, entry) : emptyListing()
  } catch (error) {
    if (isOutOfDescriptors(error)) throw error
    const { code = "" } = error as NodeJS.ErrnoException
    if (code === "ENOENT" || code === "ENOTDIR") return emptyListing()
    return { ...emptyListing(), unsearchable: [folder] }
  }
}

const list = cacheUntilChanged((folder): Listing => {
  accessSync(folder, constants.X_OK)
  const listing = emptyListing()
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const add = (found: Array<string>) => found.push(path.join(folder, entry.name))
    if (entry.name === ".git") listing.workTrees.push(folder)
    if (entry.isSocket()) add(listing.sockets)
    else if (entry.isDirectory()) add(isVillageData(entry.name) ? listing.suspects : listing.folders)
    else if (!mayBeSecret(folder, entry.name)) continue
    else if (entry.isSymbolicLink()) add(listing.links)
    else if (entry.isFile()) add(listing.suspects)
  }
  return listing
})
