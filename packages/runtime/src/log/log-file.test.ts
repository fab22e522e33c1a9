import * as fs from "node:fs"
import { tmpdir } from "node:os"
import { expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import { logFolderOf, openLog } from "./log-file.ts"

it.effect("a log that could not be written goes on once it can be", () =>
  Effect.gen(function* () {
    using data = fs.mkdtempDisposableSync(`${tmpdir()}/village-log-`)
    const log = yield* openLog(data.path)
    fs.writeFileSync(logFolderOf(data.path), "in the way")
    log({ event: "request end", request: "lost", time: 0 })
    fs.rmSync(logFolderOf(data.path))
    log({ event: "request end", request: "kept", time: 0 })
    expect(fs.readFileSync(`${logFolderOf(data.path)}/1970-01-01.jsonl`, "utf8")).toBe(
      '{"level":30,"event":"request end","request":"kept","time":0}\n',
    )
  }),
)
