import { serveJobs } from "@village/core/threads/worker-thread"
import { dataFolderOf } from "@village/store/files/data-folder"
import { SnapshotDatabase } from "@village/store/snapshots/database"
import {
  beginWrite,
  contentId,
  endWrites,
  goOnInBackground,
  HEARTBEAT_MS,
  isBackground,
  OWNER,
} from "./record-changes.ts"
import type { Job } from "./take-snapshot.ts"

const describing = () => import("./describe-changes.ts")

/** It includes what a crash cut short, and what background processes have done by now. */
async function changesSoFar(job: Job, folder?: string) {
  await endWrites(job, ({ owner }) => owner !== OWNER)
  await goOnInBackground(job, isBackground)
  return (await describing()).shownChanges(job, folder)
}

const jobs = {
  begin: beginWrite,
  end: (job: Job, step: string, goesOn = false) =>
    (goesOn ? goOnInBackground : endWrites)(job, (write) => write.step === step),
  endBackground: (job: Job) => endWrites(job, isBackground),
  contentId,
  async changes(job: Job, folder?: string) {
    const { countLines } = await describing()
    return (await changesSoFar(job, folder)).map((change) => countLines(job, change))
  },
  async diff(job: Job, folder?: string, file?: string) {
    const { diffOf, shownChanges } = await describing()
    const changes = shownChanges(job, folder).filter(({ path }) => file === undefined || path === file)
    return changes.map((change) => diffOf(job, change)).join("")
  },
  async finish(job: Job) {
    if (job.db.folders(job.request).length === 0) return undefined
    await endWrites(job, () => true)
    job.db.collectGarbageIfGrown()
    return (await changesSoFar(job)).map(({ path }) => path)
  },
  has: ({ db, request }: Job) => db.folders(request).length > 0,
  latest: ({ db }: Job) => db.requests()[0],
  undo: async (job: Job) => (await import("./undo.ts")).undo(job),
}
export type Jobs = typeof jobs

export interface Order extends Pick<Job, "workspaceDir" | "request"> {
  readonly name: keyof Jobs
  readonly args: ReadonlyArray<unknown>
}

let queue: Promise<unknown> = Promise.resolve()

function inTurn<A>(workspaceDir: string, work: (db: SnapshotDatabase) => A | Promise<A>): Promise<A> {
  const done = queue.then(() => SnapshotDatabase.use(dataFolderOf(workspaceDir), work))
  queue = done.catch(() => {})
  return done
}

let mayBeWriting = false
let heartbeat: NodeJS.Timeout | undefined

function markAlive(workspaceDir: string): void {
  if (mayBeWriting) inTurn(workspaceDir, (db) => (mayBeWriting = db.markAlive(OWNER, Date.now()))).catch(() => {})
}

serveJobs(({ workspaceDir, request, name, args }: Order, { signal }) => {
  heartbeat ??= setInterval(markAlive, HEARTBEAT_MS, workspaceDir).unref()
  const run = jobs[name] as (job: Job, ...args: ReadonlyArray<unknown>) => unknown
  return inTurn(workspaceDir, (db) => {
    mayBeWriting ||= name === "begin"
    return run({ db, workspaceDir, request, signal }, ...args)
  })
})
