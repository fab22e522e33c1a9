// What a caller may see of its own request: the text that is addressed to the user, and otherwise only ids and numbers.
import type { CompletionReport } from "@village/core/assessment/completion-report"
import { ownName } from "@village/core/requests/caller-names"
import type { InboxItem } from "@village/core/requests/inbox"
import type { FinalStatus, RequestResult } from "@village/core/requests/result"
import * as Struct from "effect/Struct"

/** A request's own error can quote a model's host, a program's output or a draft. */
const ERRORS: Record<Exclude<FinalStatus, "answered">, string> = {
  failed: "the request failed. The village's owner can see why.",
  budget_exhausted: "a token budget or cost limit has too little left to pay for the request",
  timeout: "the request timed out",
  undecided: "a judge could not decide where the message goes, so nothing was delivered",
  cancelled: "the request was cancelled",
}

const itemFor = (caller: string, item: InboxItem): InboxItem => ({
  ...Struct.pick(item, ["id", "kind", "to", "request", "time"]),
  conversation: ownName(caller, item.conversation),
  text: item.kind === "question" ? item.text : "",
})

const withoutRemarks = ({ complete, checks, gate }: CompletionReport): CompletionReport => ({
  complete,
  checks,
  ...(gate && { gate: Struct.omit(gate, ["detail"]) }),
})

/** Each key is named, so that one which is added to results reaches no caller until it is named here too. */
export function resultFor(caller: string | undefined, result: RequestResult): RequestResult {
  if (caller === undefined) return result
  const { request, conversation, status, error, waitingFor, routes, completion } = result
  return {
    request,
    conversation: ownName(caller, conversation),
    ...Struct.pick(result, ["status", "answer", "firstAnswer", "from", "returned", "output", "outputs", "next"]),
    ...(error !== undefined && { error: ERRORS[status === "running" || status === "answered" ? "failed" : status] }),
    ...(waitingFor && { waitingFor: waitingFor.map((item) => itemFor(caller, item)) }),
    // A verdict line ends with its rule's note.
    routes: routes.map((route) => Struct.omit(route, ["verdict"])),
    ...Struct.pick(result, ["partial", "truncated", "usage", "review"]),
    ...(completion && { completion: withoutRemarks(completion) }),
  }
}
