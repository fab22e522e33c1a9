import { serveJobs } from "@village/core/threads/worker-thread"
import { dataFolderOf } from "@village/store/files/data-folder"
import { SnapshotDatabase } from "@village/store/snapshots/database"
import { beginWrite, contentId, endWrites, HEARTBEAT_MS, OWNER } from "./record-changes.ts"
import type { Job } from "./take-snapshot.ts"

const describing = () => import("./describe-changes.ts")

/** What a crash cut short counts as soon as anybody asks. */
async function changesSoFar(job: Job, folder?: string) {
  await endWrites(job, ({ owner }) => owner !== OWNER)
  return (await describing()).shownChanges(job, folder)
}

const jobs = {
  begin: beginWrite,
  end: (job: Job, step: string) => endWrites(job, (write) => write.step === step),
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

const writing = new Set<string>()
let heartbeat: NodeJS.Timeout | undefined

function markAlive(workspaceDir: string): void {
  if (writing.size > 0) inTurn(workspaceDir, (db) => db.markAlive(OWNER, Date.now())).catch(() => {})
}

serveJobs(async ({ workspaceDir, request, name, args }: Order, { signal }) => {
  heartbeat ??= setInterval(markAlive, HEARTBEAT_MS, workspaceDir).unref()
  const run = jobs[name] as (job: Job, ...args: ReadonlyArray<unknown>) => unknown
  if (name === "end") writing.delete(`${request} ${String(args[0])}`)
  const output = await inTurn(workspaceDir, (db) => run({ db, workspaceDir, request, signal }, ...args))
  if (name === "begin") writing.add(`${request} ${String(args[0])}`)
  return output
})
