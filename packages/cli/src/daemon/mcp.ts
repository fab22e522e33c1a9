import { serveMcpOnStdio } from "@village/server/mcp/stdio"
import * as Effect from "effect/Effect"
import type { Handler } from "../program/lazy.ts"
import { openForCommand } from "../run/open.ts"
import { warn } from "../terminal/output.ts"

export const mcp: Handler<{ readonly log: boolean }> = Effect.fnUntraced(function* ({ workspace, log }) {
  const { source, run } = yield* openForCommand(workspace, { watch: true, log })
  yield* serveMcpOnStdio({ source, run: (submission, requester) => run(submission, { ...requester, onWarning: warn }) })
})
