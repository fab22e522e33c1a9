import type { Workspace } from "@village/core/world/workspace"
import { findSandbox } from "@village/runtime/sandbox/find-sandbox"
import * as Effect from "effect/Effect"
import { type Check, some } from "./check.ts"

/** Whether commands can be confined, and what is outside the fence. */
export const checkFence = Effect.fnUntraced(function* ({ servants }: Workspace): Effect.fn.Return<Array<Check>> {
  const runners = [...servants.values()].filter(({ command, enabledTools }) => command || enabledTools?.includes("run"))
  const { confined = [], free = [] } = Object.groupBy(runners, ({ sandbox }) => (sandbox ? "confined" : "free"))
  const sandbox = yield* Effect.match(findSandbox(), {
    onSuccess: ({ name }): Check => ({ subject: "sandbox", status: "ok", summary: name }),
    onFailure: ({ message }): Check =>
      confined.length
        ? {
            subject: "sandbox",
            status: "problem",
            summary: `needed by ${some(confined.map(({ id }) => id))}`,
            details: [message],
          }
        : { subject: "sandbox", status: "ok", summary: "none, and no servant runs commands" },
  })
  return [
    sandbox,
    ...free.map(({ id }): Check => ({
      subject: `servant \`${id}\``,
      status: "warning",
      summary: "its commands run outside the fence, because its `sandbox` is false",
    })),
  ]
})
