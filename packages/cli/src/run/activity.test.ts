import type { VillageEvent } from "@village/core/events/event"
import { workspaceFrom } from "@village/core/workspace/assemble"
import { environmentOf } from "@village/core/world/environment"
import * as Result from "effect/Result"
import { expect, test } from "vitest"
import type { Line } from "../terminal/progress.ts"
import { activityOf } from "./activity.ts"

const world = {
  agents: ["Luna", "Ix"].map((name) => ({ id: name.toLowerCase(), name, command: ["cat"] })),
  judges: [{ id: "desk", name: "Desk" }],
}
const workspace = Result.getOrThrow(workspaceFrom("/v", { "world.json": JSON.stringify(world) }, environmentOf({})))

const textOf = (line: Line = []) => line.map((piece) => (typeof piece === "string" ? piece : piece.text)).join("")

test("progress shows who waits for whom until their turns end, and a decision leaves a line", () => {
  const { follow, view } = activityOf(workspace)
  const see = (event: VillageEvent) => textOf(follow({ ...event, time: Date.now() }))

  see({ event: "turn start", agent: "luna", hop: 0, from: "user", chars: 1 })
  expect(
    see({
      event: "judge",
      caller: "luna",
      judge: "desk",
      rule: 2,
      outcome: "routed",
      answers: "topic:billing/0.85/0.80,angry:0.10",
      to: ["ix"],
      input_tokens: 1,
      output_tokens: 1,
    }),
  ).toBe("◆ Desk → Ix  rule 2 · topic=billing(0.85) angry=0.10")
  see({ event: "turn start", agent: "ix", hop: 1, from: "luna", chars: 1 })
  expect(view().map(textOf)).toEqual([
    expect.stringContaining("Luna  waiting for Ix"),
    expect.stringContaining("Ix  working"),
  ])
  see({ event: "turn", agent: "ix", rounds: 1, stop: "reply", prompt: 1, cached: 0, total: 2 })
  expect(view().map(textOf)).toEqual([expect.stringContaining("Luna  working")])
})
