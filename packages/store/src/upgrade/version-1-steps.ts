// Converts the values that a request's steps had in format 1.
import type { Delivery } from "@village/core/delivery/delivery"
import type { StoredStep } from "../journal/steps.ts"

export interface OldStep {
  readonly seq: number
  readonly step: string
  readonly kind: string
  readonly value: unknown
}

/** Its body had been defused, and had the verdicts glued to it. */
type OldDelivery = Omit<Delivery, "message"> & { readonly from?: string; readonly body: string }

const convertDelivery = ({ from, body, ...rest }: OldDelivery): Delivery => ({
  ...rest,
  message: { from, parts: [{ type: "runtime", text: body }] },
})

function convertValue({ kind, value }: OldStep): unknown {
  const { delivery, next } = value as { readonly delivery?: OldDelivery; readonly next?: OldDelivery }
  if (kind === "admitted" && delivery) return { ...(value as object), delivery: convertDelivery(delivery) }
  if (kind === "end" && next) return { ...(value as object), next: convertDelivery(next) }
  return value
}

/** Takes all the steps of one request, in order. */
export const convertSteps = (steps: ReadonlyArray<OldStep>): ReadonlyArray<StoredStep> =>
  steps.map((old) => ({ ...old, value: convertValue(old) }) as StoredStep)
