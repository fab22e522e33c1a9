import type * as Schema from "effect/Schema"
import type { Questions } from "../decision/question.ts"
import type { GateAction, GateName } from "./actions.ts"
import type { GateSettings } from "./settings.ts"

export type GateState = Readonly<Record<string, Schema.Json>>

/** Inclusive, on a noul's probability or a choice's confidence. */
export interface Bound {
  readonly min?: number
  readonly max?: number
}

/** Some nouls about a state, and one choice of what to do next. */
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
