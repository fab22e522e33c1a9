import fs from "node:fs"
import { receiverKey, receiversOf } from "@village/core/requests/receivers"
import type { Workspace } from "@village/core/workspace/workspace"
import { hooksFile } from "@village/server/hooks/file"
import { inspectReceivers } from "@village/server/notices/inspect"
import { inspectTriggers } from "@village/server/triggers/file"
import { dataFolderOf } from "@village/store/files/data-folder"
import { listUndelivered, type Undelivered } from "@village/store/journal/notices"
import { sqliteFileOf } from "@village/store/sqlite/database"
import { openJournal } from "@village/village/open/journal"
import { databaseUrl } from "@village/workspace/environment"
import * as Effect from "effect/Effect"
import { type Check, fromProblem } from "./check.ts"

/** The mistakes in hooks.json and in `notify`, and the secrets that they lack. */
export const checkHooks = (workspace: Workspace): Array<Check> =>
  Object.entries({ hooks: inspectTriggers(workspace, hooksFile), notify: inspectReceivers(workspace) }).flatMap(
    ([subject, { problems, warnings }]) => [
      ...problems.map((problem) => fromProblem(subject, "problem", problem)),
      ...warnings.map((warning) => fromProblem(subject, "warning", warning)),
    ],
  )

function describe({ count, failure, isGivenUp, since, request }: Undelivered): string {
  const oldest = `the oldest is from ${new Date(since).toISOString()}, about the request ${request}`
  if (failure === null) return `${count} not yet tried, which \`village serve\` sends; ${oldest}`
  return `${count} ${isGivenUp ? "given up" : "to be tried again"} after ${failure}; ${oldest}`
}

function checkOf(subject: string, undelivered: ReadonlyArray<Undelivered>): Check {
  const total = undelivered.reduce((sum, { count }) => sum + count, 0)
  if (total === 0) return { subject, status: "ok", summary: "all have arrived" }
  return { subject, status: "warning", summary: `${total} undelivered`, details: undelivered.map(describe) }
}

/** What each receiver is still owed. */
export function checkNotices(workspace: Workspace): Effect.Effect<Array<Check>> {
  const { dir, env } = workspace
  const receivers = receiversOf(workspace.world)
  if (receivers.length === 0) return Effect.succeed([])
  const hasJournal = databaseUrl(env) !== undefined || fs.existsSync(sqliteFileOf(dataFolderOf(dir)))
  const listed = hasJournal ? Effect.scoped(Effect.flatMap(openJournal(dir), listUndelivered)) : Effect.succeed([])
  return Effect.match(listed, {
    onSuccess: (undelivered) =>
      receivers.map((receiver) => {
        // Its query may be a secret.
        const { origin, pathname } = new URL(receiver.url)
        const whose = receiver.caller ?? receiver.person
        const own = undelivered.filter((notices) => notices.receiver === receiverKey(receiver))
        return checkOf(`notices to ${origin}${pathname}${whose ? ` for \`${whose}\`` : ""}`, own)
      }),
    onFailure: ({ message }) => [{ subject: "notices", status: "problem", summary: message }],
  })
}
