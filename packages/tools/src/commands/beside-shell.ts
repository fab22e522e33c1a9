// What the file tools need where a shell is at work too.
import fs from "node:fs"
import { tmpdir } from "node:os"
import path from "node:path"
import { errorMessage } from "@village/core/problems/error-message"
import { namesBash } from "@village/core/world/tool-names"
import type { TurnCall } from "@village/runtime/state/turn"
import { type Tool, type ToolAction, ToolFailure } from "@village/runtime/tools/tool"
import { entryAt } from "@village/sandbox/fence/disk"
import { withWritersPaused } from "@village/sandbox/processes/background"
import * as Effect from "effect/Effect"
import * as Predicate from "effect/Predicate"
import * as Result from "effect/Result"
import { requestTmp } from "./request-tmp.ts"

/** The file tool, safe from background processes, and able to read what `bash` has left directly in /tmp. */
export const besideShell = (tool: Tool<TurnCall>): Tool<TurnCall> => ({
  ...tool,
  prepare: (args, call) =>
    Result.map(tool.prepare(args, call), (action) => {
      const { workDir, servant } = call
      if (workDir === undefined) return action
      const usual = withWritersPaused(workDir, action.run)
      if (action.access !== "read" || !namesBash(servant) || !Predicate.isObject(args)) return { ...action, run: usual }
      const run = Effect.suspend(() => {
        const file = fileInTmp(String(args.path), call)
        return file === undefined ? usual : runOnCopy(tool, args, call, file)
      })
      return { ...action, run }
    }),
})

function fileInTmp(given: string, { workspace, turn }: TurnCall): string | undefined {
  const folder = requestTmp(workspace.dir, turn.request.id)
  const file = path.join(folder, path.basename(given))
  return ["/tmp", folder].includes(path.dirname(given)) && entryAt(file)?.isFile() ? file : undefined
}

/** A command could put a link in the file's place at any moment, so the tool gets a copy that was made without following one. */
function runOnCopy(tool: Tool<TurnCall>, args: object, call: TurnCall, file: string): ToolAction["run"] {
  const name = path.basename(file)
  const failed = (error: unknown) => new ToolFailure({ message: `Failed: ${errorMessage(error)}` })
  const copyTo = (folder: string) =>
    Effect.tryPromise({
      try: async (signal) => {
        const source = await fs.promises.open(file, fs.constants.O_NOFOLLOW | fs.constants.O_NONBLOCK)
        await fs.promises.writeFile(path.join(folder, name), source.createReadStream(), { signal })
      },
      catch: failed,
    })
  const runIn = (workDir: string) =>
    Effect.fromResult(Result.mapError(tool.prepare({ ...args, path: name }, { ...call, workDir }), failed)).pipe(
      Effect.flatMap(({ run }) => run),
    )
  return Effect.acquireUseRelease(
    Effect.try({ try: () => fs.mkdtempSync(path.join(tmpdir(), "village-")), catch: failed }),
    (folder) => Effect.andThen(copyTo(folder), runIn(folder)),
    (folder) => Effect.sync(() => fs.rmSync(folder, { recursive: true, force: true })),
  )
}
