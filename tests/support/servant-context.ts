import fs from "node:fs"
import path from "node:path"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { ServantEntry } from "../../packages/core/src/world/world.ts"
import { loadEnvironment } from "../../packages/workspace/src/environment.ts"
import { scratchFolder } from "./folder.ts"

/** What a tool is called with, for one servant of a workspace that holds `files` and is removed after the test. */
export function servantContext(entry: Record<string, unknown>, files: Record<string, string> = {}) {
  const { dir: root, write: writeInRoot } = scratchFolder()
  const dir = path.join(root, "projects", "village")
  const at = (name: string) => path.resolve(dir, name)
  const write = (name: string, text: string) => writeInRoot(path.relative(root, at(name)), text)
  for (const [name, text] of Object.entries({ "world.json": "{}", ...files })) write(name, text)
  const servant = { name: "Ix", ...Schema.decodeUnknownSync(ServantEntry)({ id: "ix", ...entry }) }
  const workDir = servant.workDir && at(servant.workDir)
  if (workDir) fs.mkdirSync(workDir, { recursive: true })
  return {
    root,
    dir,
    at,
    write,
    read: (name: string) => fs.readFileSync(at(name), "utf8"),
    exists: (name: string) => fs.existsSync(at(name)),
    context: {
      workspace: {
        dir,
        world: { agents: [servant], callers: [], people: [], notify: [] },
        get env() {
          return Effect.runSync(loadEnvironment(dir))
        },
      },
      servant,
      workDir,
    },
  }
}
