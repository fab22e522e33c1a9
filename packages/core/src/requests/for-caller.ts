// What a caller may see of its own request: the text that is addressed to the user, and otherwise only ids and numbers.
import * as Struct from "effect/Struct"
import type { CompletionReport } from "../assessment/completion-report.ts"
import { ownName } from "./caller-names.ts"
import type { InboxItem } from "./inbox.ts"
import type { RequestResult } from "./result.ts"

/** Why there is no answer. Most reasons can quote a model's host, a program's output or a draft, and so are replaced. */
export function reasonForCaller(status: RequestResult["status"], reason: string): string {
  if (status === "budget_exhausted" || status === "timeout" || status === "cancelled") return reason
  if (status === "running") return "the journal failed, and the request will be resumed. Do not send it again."
  if (status === "undecided") return "a judge is undecided, so nothing was delivered. The village's owner can see why."
  return "the work failed. The village's owner can see why."
}

export const itemFor = (caller: string, item: InboxItem): InboxItem => ({
  ...Struct.pick(item, ["id", "kind", "to", "request", "time"]),
  conversation: ownName(caller, item.conversation),
  text: item.kind === "question" ? item.text : "",
})

const withoutRemarks = ({ complete, required, checks, gate }: CompletionReport): CompletionReport => ({
  complete,
  required,
  checks,
  ...(gate && { gate: Struct.omit(gate, ["detail", "pointed_out"]) }),
})

/** Each key is named, so that one which is added to results reaches no caller until it is named here too. */
export function resultFor(caller: string | undefined, result: RequestResult): RequestResult {
  if (caller === undefined) return result
  const { request, conversation, status, error, waitingFor, routes, completion } = result
  return {
    request,
    conversation: ownName(caller, conversation),
    ...Struct.pick(result, ["status", "answer", "firstAnswer", "from", "returned", "output", "outputs", "next"]),
    ...(error !== undefined && { error: reasonForCaller(status, error) }),
    ...(waitingFor && { waitingFor: waitingFor.map((item) => itemFor(caller, item)) }),
    // A verdict is written for the member that gets the message.
    routes: routes.map((route) => Struct.omit(route, ["verdict"])),
    ...Struct.pick(result, ["partial", "truncated", "usage", "review"]),
    ...(completion && { completion: withoutRemarks(completion) }),
  }
}
