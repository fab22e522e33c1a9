import { visible } from "@village/core/requests/approval-lines"
import type { Obstacle } from "@village/core/requests/file-change"
import { undoRequest } from "@village/runtime/requests/changes"
import * as Effect from "effect/Effect"
import type * as Option from "effect/Option"
import { ExitCode } from "../program/exit-code.ts"
import type { Handler } from "../program/lazy.ts"
import { note, print, printJson, styled } from "../terminal/output.ts"
import { chooseRequest } from "./choose.ts"

interface Input {
  readonly request: Option.Option<string>
  readonly json: boolean
}

const DONE = { added: "removed ", modified: "restored", deleted: "restored" }

export const undo: Handler<Input> = Effect.fnUntraced(function* ({ workspace, request, json }) {
  const { snapshots, stored } = yield* chooseRequest(workspace, request)
  const undoing = yield* undoRequest(snapshots, stored)
  const { conflicts, undone, left } = undoing
  const exitCode = conflicts.length + left.length > 0 ? ExitCode.failed : ExitCode.ok
  if (json) printJson({ request: stored.id, ...undoing })
  else if (conflicts.length > 0) {
    note(styled("red", "Nothing was undone"), ", because that would lose other work:")
    list(conflicts, " ")
    note(`See what the request changed with \`village diff ${stored.id}\`.`)
  } else if (undone.length + left.length > 0) {
    for (const { path, kind } of undone) print(styled("dim", DONE[kind]), ` ${visible(path)}`)
    note(left.length > 0 ? `Undid the request ${stored.id}, but for these:` : `Undid the request ${stored.id}.`)
    list(left, ": ")
  } else if (stored.result?.changedFiles?.length) note(`The request ${stored.id} is already undone.`)
  else note(`The request ${stored.id} changed no file, so there is nothing to undo.`)
  return exitCode
})

function list(obstacles: ReadonlyArray<Obstacle>, joint: string): void {
  for (const { path, why } of obstacles) note("  ", styled("bold", visible(path)), joint, why)
}
