// Stores are filled by running routed jobs, each of which takes two turns and logs 14 events.
import assert from "node:assert/strict"
import { openVillage } from "village"
import { repeat } from "../support/processes.ts"

async function runJobs(dir: string, jobs: number, conversation?: string): Promise<void> {
  await using village = await openVillage(dir)
  await repeat(jobs, conversation ? 1 : 64, async (i) =>
    assert.equal((await village.run(`job ${i}`, { conversation })).answer, "ok"),
  )
}

export const fillWithEvents = (dir: string, events: number): Promise<void> => runJobs(dir, Math.ceil(events / 14))

export const converse = (dir: string, name: string, turns: number): Promise<void> => runJobs(dir, turns / 2, name)
