import * as fs from "node:fs"
import * as path from "node:path"
import { type Invalid, invalid } from "@village/core/problems/problem"
import * as Effect from "effect/Effect"

export const dataFolderOf = (workspaceDir: string): string => path.join(workspaceDir, ".village")

export const snapshotsFileOf = (dataFolder: string): string => path.join(dataFolder, "snapshots.db")

/** Makes `.village/` if it is missing: private to the user, and ignored by git. */
export const makeDataFolder = (workspaceDir: string): Effect.Effect<string, Invalid> =>
  Effect.try({
    try: () => {
      const folder = dataFolderOf(workspaceDir)
      const ignore = path.join(folder, ".gitignore")
      if (fs.existsSync(ignore)) return folder
      fs.mkdirSync(folder, { recursive: true })
      fs.chmodSync(folder, 0o700)
      fs.writeFileSync(ignore, "*\n")
      return folder
    },
    catch: (error) => invalid(`cannot create .village/: ${String(error)}`, "The workspace must be writable."),
  })
