// The request that a delivery asks for.
import { hash } from "node:crypto"
import { type Invalid, invalid } from "@village/core/problems/problem"
import { isCallersName } from "@village/core/requests/caller-names"
import type { Submission } from "@village/core/requests/submission"
import type { Hook } from "@village/core/world/triggers"
import { HOOK_KEY_START } from "@village/store/journal/hook-runs"
import * as Record from "effect/Record"
import * as Result from "effect/Result"
import { fill, fillWholly } from "./payload.ts"

export type KeyedSubmission = Submission & { readonly idempotencyKey: string }

/** `identity` is what the sender repeats when it sends the delivery again. */
export function submissionOf(
  hook: Hook,
  payload: unknown,
  identity: string | Uint8Array,
): Result.Result<KeyedSubmission, Invalid> {
  const digest = hash("sha256", identity).slice(0, 32)
  const conversation = hook.conversation && fillWholly(hook.conversation, payload)
  // With no customer at all, this stranger would join a named conversation as whichever customer began it.
  const customer = hook.customer && (fillWholly(hook.customer, payload) ?? `unknown-${digest}`)
  const reachesCaller = (name = "", template = "") => isCallersName(name) && !isCallersName(template)
  if (reachesCaller(conversation, hook.conversation) || reachesCaller(customer, hook.customer))
    return Result.fail(invalid("the delivery names a conversation or a customer that is a caller's"))

  const facts =
    hook.facts &&
    Record.filterMap(hook.facts, (value) =>
      Result.fromNullishOr(typeof value === "string" ? fillWholly(value, payload) : value, () => undefined),
    )
  const { id, to, timeoutSecs } = hook
  const idempotencyKey = `${HOOK_KEY_START}${id}\n${digest}`
  const message = fill(hook.message, payload)
  return Result.succeed({ message, to, conversation, customer, facts, timeoutSecs, idempotencyKey, fromAnyone: true })
}
