import type { GateAction, GateName } from "@village/core/assessment/gate-actions"
import type { Questions } from "@village/core/decision/question"
import type { GateSettings } from "@village/core/world/gate-settings"
import * as Schema from "effect/Schema"

export type GateState = Readonly<Record<string, Schema.Json>>

const Details = Schema.Record(Schema.String, Schema.Json)

export const Items = Schema.Array(Schema.Union([Schema.String, Details]))

/** A field that only the model reads, in whichever form a script has it. A servant is asked for the plainest. */
export const Prose = Schema.Union([Schema.String, Schema.Array(Schema.Json), Details])

/** Inclusive, on a noul's probability or a choice's confidence. */
export interface Bound {
  readonly min?: number
  readonly max?: number
}

/** Some yes-or-no questions (nouls) about a state, and one choice of what to do next. */
export interface Gate {
  readonly name: GateName
  readonly state: Schema.Codec<GateState, unknown>
  readonly example: GateState
  readonly questions: Questions
  readonly actions: ReadonlyArray<GateAction>
  /** The action that lets the work through. It alone needs every bound to hold. */
  readonly pass: GateAction
  /** By question. */
  readonly bounds: (settings: GateSettings) => Readonly<Record<string, Bound>>
}
