import { expect, test } from "vitest"
import { serve } from "./support/daemon.ts"
import { makeVillage } from "./support/village.ts"

/** Each call spends 10,016, and reserves a little more. */
const thrifty = (dailyTokenBudget: number) =>
  makeVillage({
    servants: { luna: { script: () => ({ text: "ok", usage: { input: 16, output: 2500 } }) } },
    model: { maxOutputTokens: 2500 },
    world: { dailyTokenBudget },
  })

test("the day's spend outlives a daemon, however it ends, and binds the command too", async () => {
  const village = await thrifty(22_000)
  for (const signal of ["SIGKILL", "SIGTERM"] as const) {
    const daemon = await serve(village)
    expect((await daemon.ask("hi")).status).toBe("answered")
    daemon.child.kill(signal)
    await daemon.done
  }
  expect(await (await serve(village)).ask("hi")).toMatchObject({
    status: "budget_exhausted",
    error: expect.stringContaining("dailyTokenBudget"),
  })
  expect((await village.cli("run", "hi")).code).toBe(3)
  expect(village.chats).toHaveLength(2)
})

test("two daemons that race for the day's budget use it up, and do not pass it", async () => {
  const village = await thrifty(102_000)
  const daemons = await Promise.all([serve(village), serve(village)])
  await Promise.all(Array.from({ length: 40 }, (_, n) => daemons[n % 2]!.ask("hi")))
  // Both may have stepped back from the last of it at once.
  await daemons[0].ask("hi")
  expect(village.chats).toHaveLength(10)
})
