import path from "node:path"
import envPaths from "env-paths"

/** One for each user, whatever the workspace. */
export const cacheDir = (): string =>
  path.resolve(process.env.VILLAGE_CACHE_DIR || envPaths("village", { suffix: "" }).cache)
