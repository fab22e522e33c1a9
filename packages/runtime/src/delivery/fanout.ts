import type { Section } from "@village/core/delivery/bundle"
import type { Delivery } from "@village/core/delivery/delivery"
import * as Effect from "effect/Effect"
import type { JournalError } from "@village/store/journal/database"
import type { RunningRequest } from "../state/running.ts"
import { deliverAndWait, servantOf } from "./deliver.ts"

/** Delivers to every target, and gives what came of each in input order. One's failure costs the others nothing. */
export const fanoutAndWait = (
  request: RunningRequest,
  deliveries: ReadonlyArray<Delivery>,
): Effect.Effect<ReadonlyArray<Section>, JournalError> =>
  Effect.forEach(
    deliveries,
    (delivery) => {
      const { id, name } = servantOf(request, delivery.to)
      return Effect.map(deliverAndWait(request, delivery), (outcome) => ({ id, name, outcome }))
    },
    { concurrency: "unbounded" },
  )
