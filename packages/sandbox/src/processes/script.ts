import path from "node:path"
import { entryAt, realPath } from "../fence/disk.ts"

/**
 * A servant's `command`, with the first word that names a file of the workspace made absolute. The program starts in its
 * work folder, where its script is not, and where another servant could put a file of the same name.
 */
export function withScript(command: ReadonlyArray<string>, workspaceDir: string): ReadonlyArray<string> {
  const script = command.findIndex((word, index) => {
    const isOnSearchPath = index === 0 && !word.includes("/")
    return !isOnSearchPath && !path.isAbsolute(word) && entryAt(realPath(path.join(workspaceDir, word)))?.isFile()
  })
  return command.map((word, index) => (index === script ? path.join(workspaceDir, word) : word))
}
