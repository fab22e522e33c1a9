// What the file tools need where a shell is at work too.
import fs from "node:fs"
import { tmpdir } from "node:os"
import path from "node:path"
import { errorMessage } from "@village/core/problems/error-message"
import { namesBash } from "@village/core/world/tool-names"
import type { TurnCall } from "@village/runtime/state/turn"
import { type Tool, type ToolAction, ToolFailure } from "@village/runtime/tools/tool"
import { entryAt, isWithin } from "@village/sandbox/fence/disk"
import { withWritersPaused } from "@village/sandbox/processes/background"
import * as Effect from "effect/Effect"
import * as Predicate from "effect/Predicate"
import * as Result from "effect/Result"
import { makeRequestTmp, requestTmp } from "./request-tmp.ts"

/** The file tool, safe from background processes, and able to work on a file that lies directly in the shell's /tmp. */
export const besideShell = (tool: Tool<TurnCall>): Tool<TurnCall> => ({
  ...tool,
  prepare: (args, call) =>
    Result.map(tool.prepare(args, call), (action) => {
      const { workDir, servant } = call
      if (workDir === undefined) return action
      const usual = withWritersPaused(workDir, action.run)
      if (!namesBash(servant) || !Predicate.isObject(args)) return { ...action, run: usual }
      const file = fileInTmp(String(args.path), call)
      if (file === undefined || isWithin(workDir, String(args.path))) return { ...action, run: usual }
      if (action.access === "read") {
        const run = Effect.suspend(() => (entryAt(file)?.isFile() ? runOnCopy(tool, args, call, file) : usual))
        return { ...action, run }
      }
      if (!changesContentOnly(args)) return { ...action, run: usual }
      const made = asToolFailure(makeRequestTmp(call.workspace.dir, call.turn.request.id))
      return { ...action, touches: [], run: Effect.andThen(made, runOnCopy(tool, args, call, file, "copy back")) }
    }),
})

const changesContentOnly = ({ op }: { readonly op?: unknown }): boolean =>
  !["mkdir", "move", "copy", "remove"].includes(String(op))

/** Where a file of the shell's /tmp is kept. With no sandbox, the shell's /tmp is the real one, and not ours to open. */
function fileInTmp(given: string, { workspace, servant, turn }: TurnCall): string | undefined {
  const folder = requestTmp(workspace.dir, turn.request.id)
  const { dir, base } = path.parse(path.normalize(given))
  return dir === folder || (dir === "/tmp" && servant.sandbox) ? path.join(folder, base) : undefined
}

const failed = (error: unknown) => new ToolFailure({ message: `Failed: ${errorMessage(error)}` })
const asToolFailure = Effect.mapError(failed)

/** A command could put a link in the file's place at any moment, so the tool gets a copy, and no link is followed. */
function runOnCopy(
  tool: Tool<TurnCall>,
  args: object,
  call: TurnCall,
  file: string,
  afterwards?: "copy back",
): ToolAction["run"] {
  const name = path.basename(file)
  const runIn = Effect.fnUntraced(function* (workDir: string) {
    const copy = path.join(workDir, name)
    if (entryAt(file)) yield* copyContent(file, copy)
    const { run } = yield* asToolFailure(Effect.fromResult(tool.prepare({ ...args, path: name }, { ...call, workDir })))
    const result = yield* run
    if (!afterwards) return result
    yield* copyContent(copy, file)
    return `${typeof result === "string" ? result : result.text}\n[${name} is in ${call.servant.sandbox ? "/tmp" : "$TMPDIR"}.]`
  })
  return Effect.acquireUseRelease(
    Effect.try({ try: () => fs.mkdtempSync(path.join(tmpdir(), "village-")), catch: failed }),
    runIn,
    (folder) => Effect.sync(() => fs.rmSync(folder, { recursive: true, force: true })),
  )
}

const { O_CREAT, O_NOFOLLOW, O_NONBLOCK, O_TRUNC, O_WRONLY } = fs.constants

const copyContent = (from: string, to: string): Effect.Effect<void, ToolFailure> =>
  Effect.tryPromise({
    try: async (signal) => {
      const source = await fs.promises.open(from, O_NOFOLLOW | O_NONBLOCK)
      const flag = O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_NONBLOCK
      await fs.promises.writeFile(to, source.createReadStream(), { flag, signal })
    },
    catch: failed,
  })
