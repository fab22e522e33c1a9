// People: members whose messages wait in the inbox, until they answer, forward or accept them, or their time is up.
import { accepted, type Delivery, type DeliveryEnd, mayBeLast } from "@village/core/delivery/delivery"
import { bodyOf, verdictText } from "@village/core/delivery/envelope"
import { filesOf } from "@village/core/delivery/message"
import { type ItemContext, type Settled, USER } from "@village/core/requests/inbox"
import type { Person } from "@village/core/workspace/workspace"
import type { JournalError } from "@village/store/journal/database"
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import { turnsAbove, waitForPerson } from "../delivery/aside.ts"
import { checkOutput } from "../schemas/output-schema.ts"
import type { MemberKind } from "../state/member.ts"
import type { RunningRequest } from "../state/running.ts"

/** A person takes their messages in any order, and so has no queue as a servant has. */
export const personMembers: MemberKind = ({ people }, id) => {
  const person = people.get(id)
  return (
    person && { name: person.name, hasInbox: false, receive: (request, delivery) => receive(request, delivery, person) }
  )
}

const schemaOf = ({ submission }: RunningRequest, delivery: Delivery) =>
  mayBeLast(delivery) ? submission.schema : undefined

function contextOf(request: RunningRequest, delivery: Delivery): ItemContext {
  const { from = USER, verdicts, draft } = delivery.message
  const awaitedBy = turnsAbove(request, delivery.step).map((turn) => turn.delivery.to)
  return {
    from,
    verdicts: verdicts?.map((verdict) => verdictText(request.workspace.world.language, verdict)),
    forwardedBy: delivery.forwardedBy,
    draftBy: draft?.from,
    draft: draft?.text,
    attachments: filesOf(delivery.message),
    mustMeetSchema: schemaOf(request, delivery) && true,
    awaitedBy: awaitedBy.length > 0 ? awaitedBy : undefined,
  }
}

const receive = Effect.fnUntraced(function* (
  request: RunningRequest,
  delivery: Delivery,
  person: Person,
): Effect.fn.Return<DeliveryEnd, JournalError> {
  const { step, message } = delivery
  const asked = {
    ...contextOf(request, delivery),
    text: bodyOf(request.workspace, { ...message, verdicts: undefined }),
  }
  const { id: to, timeoutSecs } = person
  const settled = yield* waitForPerson(request, step, { kind: "message", to, timeoutSecs, asked })
  const end = yield* endOf(request, delivery, person, settled)
  if ("to" in settled && !request.journal.recall(step, "end")) {
    const { teachByForward } = yield* Effect.promise(() => import("../learning/forward.ts"))
    teachByForward(request, delivery, settled.to)
  }
  request.journal.store(step, "end", end)
  return end
})

const forwarded = (delivery: Delivery, to: string, hop: number): DeliveryEnd => ({
  status: "transferred",
  next: { ...delivery, step: `${delivery.step}.0`, to, hop, forwardedBy: delivery.to },
})

const endOf = Effect.fnUntraced(function* (
  request: RunningRequest,
  delivery: Delivery,
  { id, timeoutSecs, onTimeout }: Person,
  settled: Settled,
): Effect.fn.Return<DeliveryEnd> {
  const { draft } = delivery.message
  // Hops stop what could run away unwatched. A person has chosen this one, so the count begins again.
  if ("to" in settled) return forwarded(delivery, settled.to, 0)
  if ("accept" in settled && draft) return accepted(draft)
  if ("answer" in settled) {
    const schema = schemaOf(request, delivery)
    if (!schema) return { status: "answered", from: id, text: settled.answer }
    return Result.match(yield* checkOutput(schema, settled.answer), {
      onSuccess: (output) => ({ status: "answered", from: id, ...output }),
      onFailure: (why) => ({ status: "failed", reason: `${id}'s answer does not meet the schema: ${why}` }),
    })
  }
  if (onTimeout === undefined)
    return { status: "timeout", reason: `${id} did not answer in ${timeoutSecs} s (timeoutSecs)` }
  // A judge may route it back here, and with no hop to pay that could go on for ever.
  return forwarded(delivery, onTimeout, delivery.hop + Number(request.workspace.judges.has(onTimeout)))
})
