import type { StandardJSONSchemaV1, StandardSchemaV1 } from "effect/StandardSchema"
import type { EventRecord } from "@village/core/events/event"
import type { RequestResult } from "@village/core/requests/result"
import type { Submission } from "@village/core/requests/submission"
import type { ApprovalRequest } from "../requests/attendant.ts"

/** A JSON Schema, or a Standard Schema that can describe itself as one, as those of Zod 4 and ArkType can. */
export type Parameters<Args> =
  | (StandardSchemaV1<unknown, Args> & StandardJSONSchemaV1<unknown, Args>)
  | (Readonly<Record<string, unknown>> & { readonly "~standard"?: undefined })

export interface OwnTool<Args = Record<string, unknown>> {
  readonly description: string
  readonly parameters: Parameters<Args>
  /** It changes nothing, so calls of it run side by side, and one that a crash cut short is simply made again. */
  readonly readOnly?: boolean
  /** What it returns goes to the model, as JSON unless it is a string. So does the message of what it throws. */
  run(args: Args, context: { readonly signal: AbortSignal; readonly agent: string }): unknown
}

export interface VillageOptions<Tools> {
  /** By name. A servant gets one by naming it in `enabledTools`. */
  readonly tools?: {
    readonly [Name in keyof Tools]: OwnTool<unknown extends Tools[Name] ? Record<string, unknown> : Tools[Name]> & {
      readonly parameters: Parameters<Tools[Name]>
    }
  }
}

export interface TextEvent {
  readonly event: "text"
  readonly agent: string
  readonly text: string
}

export interface RunOptions extends Omit<Submission, "message"> {
  /** Cancels the request, whose result then says `cancelled`. */
  readonly signal?: AbortSignal | undefined
  /** Sends `onEvent` each piece of text as it arrives. */
  readonly stream?: boolean | undefined
  readonly onEvent?: ((event: EventRecord | TextEvent) => void) | undefined
  /** Gets the answer at once, where a review or a gate keeps the result back for a while. */
  readonly onAnswer?: ((answer: string) => void) | undefined
  /** Answers for the person. Without it, whatever needs approval is refused. */
  readonly approve?:
    | ((request: ApprovalRequest) => "once" | "always" | "no" | Promise<"once" | "always" | "no">)
    | undefined
}

export interface OpenVillage extends AsyncDisposable {
  /** Rejects only if the request could not be accepted. How it ended is in the result's `status`. */
  run(message: string, options?: RunOptions): Promise<RequestResult>
  /** Finishes the requests that killed processes left, with this village's own tools. */
  resume(options?: Pick<RunOptions, "stream" | "onEvent" | "approve">): Promise<Array<RequestResult>>
  /** Cancels what is still running, and lets go of the database, the sockets and any child processes. */
  close(): Promise<void>
}
