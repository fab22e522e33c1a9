import { openRuntime } from "@village/runtime/composition/open"
import { noSuchRequest } from "@village/runtime/journal/requests"
import * as Effect from "effect/Effect"
import type { Handler } from "../program/lazy.ts"
import { print, printJson } from "../terminal/output.ts"

export const cancel: Handler<{ readonly request: string; readonly json: boolean }> = Effect.fnUntraced(function* ({
  workspace,
  request,
  json,
}) {
  const result = yield* (yield* openRuntime(workspace)).cancel(request)
  if (!result) return yield* noSuchRequest(request)
  return json
    ? printJson(result)
    : print(result.status === "cancelled" ? "cancelled" : `it had already ended: ${result.status}`)
})
