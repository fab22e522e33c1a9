import { diffOfRequest } from "@village/runtime/requests/changes"
import * as Effect from "effect/Effect"
import type * as Option from "effect/Option"
import type { Handler } from "../program/lazy.ts"
import { diffLines } from "../terminal/diff.ts"
import { note, print, write } from "../terminal/output.ts"
import { chooseRequest } from "./choose.ts"

export const diff: Handler<{ readonly request: Option.Option<string> }> = Effect.fnUntraced(function* ({
  workspace,
  request,
}) {
  const { snapshots, stored } = yield* chooseRequest(workspace, request)
  const text = yield* diffOfRequest(snapshots, stored)
  if (process.stdout.isTTY) for (const line of diffLines(text.split("\n").slice(0, -1))) print(line)
  else write(text)
  if (!stored.result) note(`The request ${stored.id} has not ended, so there may be more to come.`)
  else if (!text) note(`The request ${stored.id} changed no file.`)
})
