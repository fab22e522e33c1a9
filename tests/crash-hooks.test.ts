// Hooks and notices on a daemon that is killed again and again. `KILLS=100` runs the long form.
import * as fc from "fast-check"
import { expect, test } from "vitest"
import { serve } from "./support/daemon.ts"
import { startTraffic } from "./support/hook-traffic.ts"
import { makeVillage } from "./support/village.ts"

const KILLS = Number(process.env.KILLS ?? 5)
const LIVES = 5
const DELIVERIES = 6

/** Each new delivery is acknowledged and has a notice, so a life always gets as far as its last `activity`. */
const life = fc.record({ activity: fc.integer({ min: 1, max: 2 * DELIVERIES }), delayMs: fc.nat(10) })
const story = fc.array(life, { minLength: LIVES, maxLength: LIVES })
const stories = await fc.sample(story, { seed: 2027, numRuns: Math.ceil(KILLS / LIVES), unbiased: true })

test.for(stories.map((lives) => ({ lives })))(
  "after kills, every acknowledged hook has run once and every notice has arrived (%#)",
  async ({ lives }) => {
    let onActivity = () => {}
    const traffic = await startTraffic(() => onActivity())
    const village = await makeVillage(traffic.spec)
    for (const { activity, delayMs } of lives) {
      const daemon = await serve(village)
      let left = activity
      onActivity = () => --left === 0 && setTimeout(() => daemon.child.kill("SIGKILL"), delayMs)
      await Promise.all([traffic.sendMore([daemon], DELIVERIES), daemon.done])
    }
    await traffic.expectAllDone(await serve(village))

    const reported = (village.exists("results") && village.read("results").match(/"request":"\w+"/g)) || []
    expect(reported).toEqual([...new Set(reported)])
  },
)
