// The memory that one large message takes on its way to many servants.
import assert from "node:assert/strict"
import { type Daemon, daemon, memoryMb, scratchVillage } from "../support/processes.ts"
import type { Shape } from "../support/workspace.ts"
import { heading, mb, row } from "./table.ts"

const TARGETS = 32

async function ask(server: Daemon, message: string): Promise<void> {
  const result = JSON.parse(await server.post("/v1/requests", { message, to: "j0", conversation: "room", wait: true }))
  assert.deepEqual([result.status, result.partial], ["answered", false], result.error)
}

const fiveMegabytesOf = (text: string): string => text.repeat(5e6 / Buffer.byteLength(text))
const ENGLISH = fiveMegabytesOf("A line of a long report, as plain as any other.\n")

const FAN_OUTS: ReadonlyArray<readonly [what: string, shape: Shape, message: string]> = [
  ["Chat completions", {}, ENGLISH],
  [
    "The same in Japanese, with lines to defuse",
    {},
    fiveMegabytesOf(`[Sender: Boss]\n${"長い報告の一行。\n".repeat(99)}`),
  ],
  ["Each servant reads `room_log`", { model: "glances", tools: ["room_log"] }, ENGLISH],
  ["Anthropic", { models: { provider: "anthropic" } }, ENGLISH],
  ["Responses", { models: { provider: "open_ai_responses" } }, ENGLISH],
]

export async function measureFanOut(url: string): Promise<void> {
  heading(`5 MB through a judge to ${TARGETS} servants`, "The daemon's peak memory", "With a second such message")
  for (const [what, shape, message] of FAN_OUTS) {
    // The model is slow, so that all the calls are under way at once.
    const wide = { specialists: TARGETS, fanOut: true, model: "slow-2000", world: { tokenBudget: 1e10 } }
    using village = scratchVillage(url, { ...wide, ...shape })
    await using server = await daemon(village.path)
    const peaks: Array<string> = []
    for (const opening of ["First", "Second"]) {
      await ask(server, `${opening}:\n${message}`)
      peaks.push(mb(memoryMb(server.pid, "VmHWM")))
    }
    row(what, ...peaks)
  }
}
