// What git ignores is where people keep what is private. Outside the work folder, only packages and builds are needed.
import { execFile } from "node:child_process"
import path from "node:path"
import { promisify } from "node:util"
import { limits } from "@village/core/limits"
import { entryAt, isWithin, selfAndAncestors, realPath } from "./disk.ts"
import { type ReadGrants, listedPaths } from "./secrets.ts"

/** Dependency and build folders. */
const BUILD_FOLDERS = new Set(
  `node_modules bower_components jspm_packages .yarn .pnp .pnpm-store vendor deps Pods Carthage .bundle .dart_tool
  .venv venv .tox .nox .pixi .eggs __pycache__ __pypackages__ .mypy_cache .pytest_cache .ruff_cache
  build _build .build dist dist-newstyle out target bin obj lib esm cjs generated __generated__
  .gradle .stack-work .zig-cache zig-out .next .nuxt .output .svelte-kit .astro .angular .turbo .nx`.split(/\s+/),
)
const BUILD_FOLDER_FAMILIES = /\.egg-info$|^cmake-build-/
/** What builds and package managers leave among the sources. */
const BUILD_FILES =
  /\.(?:o|a|d|so|dylib|pyc|class|jar|node|wasm|tsbuildinfo|d\.ts|lock)$|^(?:\.pnp\..+|package-lock\.json|pnpm-lock\.yaml|go\.work(?:\.sum)?|\.\w+-versions?|\.gitignore|\.DS_Store)$/

const isPythonEnvironment = (folder: string): boolean =>
  ["pyvenv.cfg", "conda-meta"].some((name) => entryAt(path.join(folder, name)))

function isBuilt(file: string): boolean {
  const name = path.basename(file)
  if (!entryAt(file)?.isDirectory()) return BUILD_FILES.test(name) || path.basename(path.dirname(file)) === ".yarn"
  return BUILD_FOLDERS.has(name) || BUILD_FOLDER_FAMILIES.test(name) || isPythonEnvironment(file)
}

/** The ignored files and folders of a work tree that are not to be read. A folder stands for all that it holds. */
export async function ignoredSecrets(
  workTree: string,
  grants: ReadGrants,
  git: string | undefined,
  signal: AbortSignal,
): Promise<ReadonlyArray<string>> {
  const workDirs = grants.workDirs.map(realPath)
  if (workDirs.some((dir) => isWithin(dir, workTree))) return []
  const ignored = await listIgnored(workTree, git, signal, ["--others", "--directory"])

  const built = ignored.filter(isBuilt)
  // A whole repository is listed for the sake of its sources.
  const listed = listedPaths(grants).filter((file) => !isWithin(file, workTree))
  const open = new Set([...workDirs, ...listed, ...built])
  // Git also names a folder that holds nothing but ignored files. If one of them is a build, the rest go one by one.
  const aroundBuilds = new Set(built.flatMap(selfAndAncestors))
  const closed = new Set(
    ignored.filter((file) => !aroundBuilds.has(file) && !selfAndAncestors(file).some((place) => open.has(place))),
  )
  return [...closed].filter((file) => !selfAndAncestors(path.dirname(file)).some((folder) => closed.has(folder)))
}

/** Only git knows which of the files that match a .gitignore are tracked all the same. */
export const listIgnored: typeof listFiles = (workTree, git, signal, which) =>
  listFiles(workTree, git, signal, ["--ignored", "--exclude-standard", ...which])

export async function listFiles(
  workTree: string,
  git: string | undefined,
  signal: AbortSignal,
  which: ReadonlyArray<string>,
): Promise<Array<string>> {
  if (!git) throw new Error(`git is needed to tell which files in ${workTree} are private. Install it.`)
  const { HOME, XDG_CONFIG_HOME, GIT_CONFIG_GLOBAL } = process.env
  // A file monitor and a fetch are the two ways in which this listing would run what a repository's settings say.
  const settings = ["--git-dir=.git", "--work-tree=.", "-c", "core.fsmonitor="]
  const env = { HOME, XDG_CONFIG_HOME, GIT_CONFIG_GLOBAL, GIT_ALLOW_PROTOCOL: "", LC_ALL: "C" }
  const list = ["--literal-pathspecs", "ls-files", "-z", ...which]
  const options = { cwd: workTree, env, signal, timeout: limits.fileToolSecs * 1000, maxBuffer: Infinity }
  try {
    const { stdout } = await promisify(execFile)(git, [...settings, ...list], options)
    return stdout.split("\0").flatMap((name) => (name === "" || name === "./" ? [] : path.resolve(workTree, name)))
  } catch (cause) {
    const { stderr = "" } = cause as { readonly stderr?: string }
    if (/not a git repository|invalid gitfile format/.test(stderr)) return []
    throw new Error(`git could not tell which files in ${workTree} are private. ${stderr}`.trim(), { cause })
  }
}
