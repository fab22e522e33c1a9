import type { EventRecord } from "@village/core/events/event"
import { limits } from "@village/core/limits"
import { asDaemon, newPass, startDaemon } from "@village/server/serve"
import * as Effect from "effect/Effect"
import { ExitCode } from "../program/exit-code.ts"
import type { Handler } from "../program/lazy.ts"
import { openForCommand } from "../run/open.ts"
import { note, warn } from "../terminal/output.ts"
import { DEFAULTS } from "./defaults.ts"
import { capYoungGeneration } from "./young-generation.ts"

interface Input {
  readonly port: number | undefined
  readonly host: string | undefined
  readonly allowHosts: ReadonlyArray<string>
  readonly maxRequests: number | undefined
  readonly grace: number | undefined
  readonly log: boolean
}

function warnOfOtherWorkspace(record: EventRecord): void {
  if (record.event !== "workspace differs") return
  const { daemon, ours, theirs } = record
  warn(`the workspace here (${ours}) differs from that of the daemon ${daemon} (${theirs}): give them the same files`)
}

/** The secret goes in the fragment, which a browser sends to no server and puts in no referrer. */
function consoleLink(url: string, secret: string | undefined): string {
  const page = `${url.replace(/\/\/(0\.0\.0\.0|\[::\]):/, "//127.0.0.1:")}/`
  return secret === undefined ? page : `${page}#token=${encodeURIComponent(secret)}`
}

/** How long the last writes to the journal may take, once the grace period is over. */
const LAST_WRITES_SECS = 10

/** A suspended process can hold the journal's lock for ever. Exiting is as safe as a crash. */
function exitWithoutWaiting(): never {
  warn("stopping is taking too long, so the daemon exits now. What is unfinished resumes at the next start.")
  process.exit()
}

export const serve: Handler<Input> = Effect.fnUntraced(function* ({
  workspace,
  host = DEFAULTS.host,
  port = DEFAULTS.port,
  maxRequests = limits.waitingRequests,
  grace: graceSecs = DEFAULTS.graceSecs,
  allowHosts,
  log,
}) {
  const village = yield* openForCommand(workspace, { ...asDaemon(graceSecs), watch: true, log })
  yield* Effect.forkScoped(capYoungGeneration)
  village.events.subscribe(warnOfOtherWorkspace)
  const onLoopback = /^(localhost|127\.[\d.]+|::1)$/.test(host)
  // Off a terminal the link may end up in a log, so it holds at most a pass, and only if no other machine could use it.
  const { isTTY } = process.stderr
  const pass = !isTTY && onLoopback && allowHosts.length === 0 ? newPass() : undefined
  const { url, token } = yield* startDaemon(village, { host, port, allowHosts, pass, maxRequests, graceSecs, warn })
  // SIGTERM is the normal way to stop a daemon, so it exits with 0.
  process.once("SIGTERM", () => (process.exitCode ??= ExitCode.ok))
  note(`Listening on ${url}, with the token in ${token.source}`)
  note(`Console: ${consoleLink(url, (isTTY ? token : pass)?.secret)}`)
  if (!onLoopback)
    warn("other machines can reach the daemon, and HTTP does not hide the token: put a TLS proxy in front of it")

  yield* Effect.addFinalizer(() =>
    Effect.sync(() => {
      const left = `Running requests (${village.running()}) get ${graceSecs} s; the rest resume at the next start.`
      note(village.running() ? `Stopping. ${left}` : "Stopping.")
      setTimeout(exitWithoutWaiting, (graceSecs + LAST_WRITES_SECS) * 1000).unref()
    }),
  )
  return yield* Effect.never
})
