// Takes deliveries from outside: verifies each, and makes one request of it however often it comes.
import { limits } from "@village/core/limits"
import { type Invalid, invalid, quoted } from "@village/core/problems/problem"
import type { Hook } from "@village/core/world/triggers"
import type { Village } from "@village/runtime/requests/village"
import type { JournalError } from "@village/store/journal/database"
import { hasRun } from "@village/store/journal/hook-runs"
import { findKeyed } from "@village/store/journal/requests"
import { answeredUnder } from "@village/store/journal/waits"
import { environmentNow } from "@village/workspace/environment"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import type * as Scope from "effect/Scope"
import { ApiError, type Failure, notFound, tooLarge } from "../http/api-error.ts"
import { followTriggers } from "../triggers/file.ts"
import { hooksFile } from "./file.ts"
import { readPayload } from "./payload.ts"
import { openRuns, type Runs, type Submit } from "./runs.ts"
import { type Delivery, doubtAbout, SENDERS } from "./senders.ts"
import { type KeyedSubmission, submissionOf } from "./submission.ts"

/** With no `body`, the answer is empty. */
export interface Answer {
  readonly status: 200 | 202
  readonly body?: object
}

export interface Hooks extends Pick<Runs, "idle"> {
  /** The body is read only for a hook that exists, and nothing is stored until it has been verified. */
  readonly receive: (id: string, read: Effect.Effect<Delivery, Failure>) => Effect.Effect<Answer, Failure>
  /** Looks at the file, and at what the hooks' commands have yet to do. */
  readonly tick: Effect.Effect<void, JournalError>
}

const hasCommand = ({ before, onResult }: Hook): boolean => before !== undefined || onResult !== undefined

const noSecret = (): ApiError =>
  new ApiError({
    status: 503,
    code: "no_secret",
    message: "the hook has no secret to verify with. `village check` tells the owner why.",
  })

/** Fails if hooks.json is broken from the start. */
export const openHooks = Effect.fnUntraced(function* (
  village: Village["Service"],
  intake: { readonly submit: Submit; readonly ensureOpen: Effect.Effect<void, ApiError> },
  warn: (message: string) => void,
): Effect.fn.Return<Hooks, Invalid, Scope.Scope> {
  const { store, source } = village
  const current = yield* followTriggers(village, hooksFile, warn)
  const runs = yield* openRuns(village, intake.submit, warn)

  /** Gives the request, once there is one. */
  const take = Effect.fnUntraced(function* (
    hook: Hook,
    submission: KeyedSubmission,
  ): Effect.fn.Return<string | undefined, Failure> {
    const key = submission.idempotencyKey
    // Not left to the intake, which refuses a repeat that differs, as one does after an edit to the hook's templates.
    const first = (yield* findKeyed(store, key))?.id ?? (yield* answeredUnder(store, key))
    if (first !== undefined || (yield* hasRun(store, key))) {
      village.announce({ event: "hook", hook: hook.id, outcome: "repeat", sent: first })
      return first
    }
    if (!hook.before && !/\S/.test(submission.message))
      return yield* invalid("the hook's `message` came out empty", "The body must have a value that it names.")
    if (Buffer.byteLength(submission.message) > limits.messageBytes)
      return yield* tooLarge("message", limits.messageBytes)
    if (hasCommand(hook)) {
      yield* intake.ensureOpen
      if (store.file) yield* store.file.ensureInPlace
      return yield* runs.take(hook, submission)
    }
    const { request } = yield* Effect.uninterruptible(intake.submit(submission))
    village.announce({ event: "hook", hook: hook.id, outcome: "sent", sent: request })
    return request
  })

  let settled: ReadonlyArray<Hook> | undefined
  return {
    receive: Effect.fnUntraced(function* (id, read) {
      const hook = (yield* current).find((each) => each.id === id && each.enabled)
      if (!hook) return yield* notFound(`there is no hook ${quoted(id)}`)
      const sender = SENDERS[hook.verify]
      const secret = sender.keyIn(environmentNow(source.first.dir), hook.secretEnv)
      const key = yield* Effect.fromResult(Result.mapError(secret, noSecret))
      const delivery = yield* read
      const doubt = doubtAbout(sender, key, delivery, yield* Clock.currentTimeMillis)
      if (doubt) return yield* new ApiError({ status: 401, code: "invalid_signature", message: doubt })

      const payload = yield* Effect.fromResult(readPayload(delivery.body, delivery.headers["content-type"]))
      const short = sender.shortAnswer?.(delivery, payload)
      if (short) return { status: 200, body: short }
      const submission = yield* Effect.fromResult(submissionOf(hook, payload, sender.identity(delivery, payload)))
      const request = yield* take(hook, submission)
      // Slack takes no other status, and shows a body to whoever typed the command.
      return hook.verify === "slack" ? { status: 200 } : { status: 202, body: { request } }
    }),
    tick: Effect.gen(function* () {
      const hooks = yield* current
      // With no command there are no new runs, so it looks only until those from before an edit have been seen to.
      if (hooks === settled && !hooks.some(hasCommand)) return
      const hasUnsent = yield* runs.tick(hooks)
      settled = hasUnsent ? undefined : hooks
    }),
    idle: runs.idle,
  }
})
