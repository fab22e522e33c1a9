// What git ignores is where people keep what is private. Outside the work folder, only packages and builds are needed.
import path from "node:path"
import { entryAt, isWithin, selfAndAncestors, realPath } from "./disk.ts"
import { listIgnored } from "./git.ts"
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
