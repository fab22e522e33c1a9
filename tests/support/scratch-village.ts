import fs from "node:fs"
import path from "node:path"
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import type { TurnCall } from "../../packages/runtime/src/state/turn.ts"
import { editTool, fileTools } from "../../packages/tools/src/files/file-tools.ts"
import { rememberTool } from "../../packages/tools/src/files/remember-tool.ts"
import { ragTool } from "../../packages/tools/src/rag/rag-tool.ts"
import { scratchFolder } from "./folder.ts"

/** A workspace on the disk, inside a folder of its own, with one servant whose tools a test can call. */
export function scratchVillage(
  files: Record<string, string | Buffer> = {},
  { workDir = ".", ragSources = [] as Array<string>, readPaths = [] as Array<string> } = {},
) {
  const outer = scratchFolder().dir
  const at = (name: string) => path.resolve(outer, "village", name)
  function place(name: string): string {
    fs.mkdirSync(path.dirname(at(name)), { recursive: true })
    return at(name)
  }
  const write = (name: string, content: string | Buffer) => fs.writeFileSync(place(name), content)
  fs.mkdirSync(at("."))
  for (const [name, content] of Object.entries(files)) write(name, content)

  // All calls are of one turn, which is never resumed.
  const turn = { request: { journal: { recall() {}, store() {} } } }
  const context = {
    workspace: { dir: at("."), world: { agents: [] } },
    servant: { id: "ix", ragSources, readPaths },
    workDir: at(workDir),
    turn,
  }
  const prepare = (name: string, args: object) => {
    const tool = [editTool, ...fileTools, ragTool, rememberTool].find((known) => known.name === name)!
    return Result.getOrThrow(tool.prepare(args, context as unknown as TurnCall))
  }

  return {
    at,
    write,
    prepare,
    read: (name: string) => fs.readFileSync(at(name), "utf8"),
    exists: (name: string) => fs.existsSync(at(name)),
    link: (name: string, target: string) => fs.symlinkSync(target, place(name)),
    hardLink: (name: string, target: string) => fs.linkSync(at(target), place(name)),
    /** The result, after `FENCED` or `FAILED` if it is a failure. */
    call: (name: string, args: object) =>
      prepare(name, args).run.pipe(
        Effect.map((output) => (typeof output === "string" ? output : output.text)),
        Effect.catch((error) =>
          Effect.succeed(`${"fenced" in error && error.fenced ? "FENCED" : "FAILED"} ${error.message}`),
        ),
        Effect.runPromise,
      ),
  }
}
