import type { Section } from "@village/core/delivery/bundle"
import type { Delivery } from "@village/core/delivery/delivery"
import type { Servant } from "@village/core/world/workspace"
import * as Effect from "effect/Effect"
import type { JournalError } from "../journal/database.ts"
import type { RunningRequest } from "../requests/running.ts"
import { workDirOf } from "../turns/turn.ts"
import { deliverAndWait, servantOf } from "./deliver.ts"

interface Target {
  readonly index: number
  readonly delivery: Delivery
  readonly servant: Servant
}

/** Lanes run side by side. Targets that share a work folder with a writer are one lane, and run in order. */
function lanesOf(request: RunningRequest, deliveries: ReadonlyArray<Delivery>): Array<ReadonlyArray<Target>> {
  const targets = deliveries.map((delivery, index) => ({ index, delivery, servant: servantOf(request, delivery.to) }))
  const byFolder = Map.groupBy(targets, ({ servant }) => workDirOf(request, servant))
  return Array.from(byFolder).flatMap(([folder, sharing]) =>
    folder !== undefined && sharing.some(({ servant }) => !servant.readOnly) ? [sharing] : sharing.map((one) => [one]),
  )
}

/** Delivers to every target, and gives what came of each in input order. One's failure costs the others nothing. */
export function fanoutAndWait(
  request: RunningRequest,
  deliveries: ReadonlyArray<Delivery>,
): Effect.Effect<ReadonlyArray<Section>, JournalError> {
  const sections: Array<Section> = []
  const deliver = ({ index, delivery, servant: { id, name } }: Target): Effect.Effect<unknown, JournalError> =>
    Effect.map(deliverAndWait(request, delivery), (outcome) => (sections[index] = { id, name, outcome }))
  const lanes = lanesOf(request, deliveries).map((lane) =>
    lane.map(deliver).reduce((before, next) => Effect.andThen(before, next)),
  )
  return Effect.as(Effect.all(lanes, { concurrency: "unbounded", discard: true }), sections)
}
