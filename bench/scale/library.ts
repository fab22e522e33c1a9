// A program that embeds the library. Each job gets a new one, as it gets a new daemon, so that neither is the warmer.
import assert from "node:assert/strict"
import { once } from "node:events"
import { openVillage } from "village"
import { cpuPerCall } from "../support/processes.ts"
import { atOnce, type Job } from "./interfaces.ts"

const [[dir, job]] = (await once(process, "message")) as [[string, Job]]
const { message, to, conversation, stream, schema, requireComplete } = job
const options = {
  to,
  conversation: conversation?.name,
  stream,
  schema,
  requireComplete,
  onEvent: stream ? () => {} : undefined,
}
await using village = await openVillage(dir)
const run = async (): Promise<void> => assert.equal((await village.run(message, options)).status, "answered")
process.send!(await cpuPerCall(process.pid, job.times, atOnce(job), run))
