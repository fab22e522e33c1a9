import { expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import { scratchFolder } from "../../../../tests/support/folder.ts"
import { openLog } from "./log-file.ts"

it.effect("a log that could not be written goes on once it can be", () =>
  Effect.gen(function* () {
    const data = scratchFolder({ logs: "in the way" })
    const log = yield* openLog(data.dir)
    log({ event: "request end", request: "lost", time: 0 })
    data.remove("logs")
    log({ event: "request end", request: "kept", time: 0 })
    expect(data.read("logs/1970-01-01.jsonl")).toBe('{"level":30,"event":"request end","request":"kept","time":0}\n')
  }),
)
