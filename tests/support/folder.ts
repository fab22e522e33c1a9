import fs from "node:fs"
import os from "node:os"
import path from "node:path"
import { onTestFinished } from "vitest"

/** Text and bytes are written as they are, and anything else as JSON. */
export type Files = Record<string, string | Uint8Array | object>

export interface Folder {
  readonly dir: string
  readonly write: (name: string, content: Files[string]) => void
  readonly read: (name: string) => string
  readonly exists: (name: string) => boolean
  readonly remove: (name: string) => void
}

/** A new folder with these files, which is removed when the test ends. */
export function scratchFolder(files: Files = {}): Folder {
  const dir = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "village-test-")))
  onTestFinished(() => fs.rmSync(dir, { recursive: true, force: true, maxRetries: 5 }))
  const at = (name: string) => path.join(dir, name)

  function write(name: string, content: Files[string]): void {
    const raw = typeof content === "string" || content instanceof Uint8Array
    fs.mkdirSync(path.dirname(at(name)), { recursive: true })
    fs.writeFileSync(at(name), raw ? content : `${JSON.stringify(content, null, 2)}\n`)
  }

  for (const [name, content] of Object.entries(files)) write(name, content)
  return {
    dir,
    write,
    read: (name) => fs.readFileSync(at(name), "utf8"),
    exists: (name) => fs.existsSync(at(name)),
    remove: (name) => fs.rmSync(at(name), { recursive: true }),
  }
}
