// Which files are secret wherever they lie, and what opens one. The file tools and the sandbox both go by this.
import path from "node:path"
import { entryAt, foldName, follow, isWithin, selfAndAncestors, realPath } from "./disk.ts"
import { holdsKey, isKeyName, mayHoldKey } from "./private-keys.ts"

export type SecretKind = "variables" | "private key" | "village data" | "MCP settings"

/** What a person has let one servant, or one MCP server, read. */
export interface ReadGrants {
  readonly workDirs: ReadonlyArray<string>
  /** The paths that its settings name, such as `readPaths`. */
  readonly listed: ReadonlyArray<string>
}

// .env, .env.local, .env-prod, .env~, .envrc, prod.env, prod.env.bak, an editor's copy, and the same of other tools.
const VARIABLES = /^[.#]?\.(?:env(?:rc)?|flaskenv|dev\.vars)(?:$|[^a-z])|\.env(?:\.(?:local|bak|old|orig))?~?$/
/** The word ends the name, since `schema-registry.env` and `.env.default.prod` are no samples. */
const SAMPLE = /(?:^|[._-])(?:example|sample|template|tmpl|tpl|dist|default|schema)s?(?:\.env)?$/
/** These can mean nothing else, so a stage may follow. `.env.example.com` is a site's, and `.local` is never shared. */
const SAMPLE_OF_STAGE = /\.env[._-](?:example|sample|template)\.(?!(?:com|org|net)$|(?:.*\.)?local$)/
const IN_VARIABLES_FOLDER = /\/\.env(?:s|\.d)?\/(?:[^/]+\/)?[^/]+$/
/** Python environments are often given those folders' names too. */
const OF_PYTHON = /\/(?:(?:bin|lib|include|conda-meta)\/[^/]+|pyvenv\.cfg|\.gitignore|\.lock|cachedir\.tag)$/
const VILLAGE_DATA = ".village"

/** Whether `secretAt` could say yes, judging by names alone. A search of a large tree asks this first. */
export function mayBeSecret(folder: string, name: string): boolean {
  const folded = foldName(name)
  return kindByName(folded) !== undefined || mayHoldKey(folded) || /\/\.env/i.test(folder)
}

/** What kind of secret a path is, if it is one. A link is judged by its own name, and by what it leads to. */
export function secretAt(file: string): SecretKind | undefined {
  const name = foldName(path.basename(file))
  const kind = kindByName(name)
  if (kind === "village data") return kind
  if (kind === undefined && mayHoldKey(name) && holdsKey(file)) return "private key"
  const inVariablesFolder =
    IN_VARIABLES_FOLDER.test(foldName(file)) && !OF_PYTHON.test(foldName(file)) && !isSample(name)
  if (kind === undefined && !inVariablesFolder) return undefined
  return entryAt(realPath(file))?.isDirectory() ? undefined : (kind ?? "variables")
}

function kindByName(name: string): SecretKind | undefined {
  if (name === VILLAGE_DATA) return "village data"
  if (name === "mcp.json") return "MCP settings"
  if (isKeyName(name)) return "private key"
  return VARIABLES.test(name) && !isSample(name) ? "variables" : undefined
}

export const isSample = (name: string): boolean =>
  [SAMPLE, SAMPLE_OF_STAGE].some((pattern) => pattern.test(foldName(name)))

export const isVillageData = (name: string): boolean => foldName(name) === VILLAGE_DATA

/** The village's data folder that a path lies in. One around the work folder is only a folder of that name. */
export const villageDataAround = (file: string, workDirs: ReadonlyArray<string>): string | undefined =>
  selfAndAncestors(file).find(
    (folder) => isVillageData(path.basename(folder)) && !workDirs.some((dir) => isWithin(folder, realPath(dir))),
  )

/**
 * Tells whether a person has opened a secret. Each must be listed by its own path, except that a listed folder such as
 * `~/.ssh` opens the private keys directly in it.
 */
export function openedBy(grants: ReadGrants): (file: string, kind?: SecretKind) => boolean {
  const listed = listedPaths(grants)
  return (file, kind) => listed.includes(file) || (kind === "private key" && listed.includes(path.dirname(file)))
}

/** The listed paths, resolved. A folder around the work folder was not listed for the sake of its secrets. */
export function listedPaths(grants: ReadGrants): ReadonlyArray<string> {
  const workDirs = grants.workDirs.map(realPath)
  return grants.listed
    .flatMap((file) => {
      const { target = file, links } = follow(file)
      // A command can put a link in its work folder, so one there opens only itself.
      const planted = links.findIndex((link) => workDirs.some((dir) => isWithin(dir, link.path)))
      const steps = [...links.map((link) => link.path), target]
      return planted === -1 ? steps : steps.slice(0, planted + 1)
    })
    .filter((file) => !workDirs.some((dir) => isWithin(file, dir)))
}

const HOLDS: Readonly<Record<SecretKind, string>> = {
  variables: "may hold keys",
  "MCP settings": "may hold keys",
  "private key": "is a private key",
  "village data": "is a village's own data",
}

export const HOW_TO_OPEN = "A person can open it by naming it in `readPaths`"

export const whySecret = (kind: SecretKind): string => `is behind the fence: it ${HOLDS[kind]}. ${HOW_TO_OPEN}`
