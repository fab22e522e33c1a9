// The library's public types. They import nothing, so they work before anything is built, whatever the caller's settings.
// packages/village/src/library is checked against them.
/// <reference lib="esnext.disposable" />

/** Opens the village in `dir`. Edits to its files apply to the next request. */
export declare function openVillage<Tools>(dir: string, options?: VillageOptions<Tools>): Promise<OpenVillage>

export interface OpenVillage extends AsyncDisposable {
  /** Rejects only if the request could not be accepted. How it ended is in the result's `status`. */
  run(message: string, options?: RunOptions): Promise<RequestResult>
  /** Finishes the requests that killed processes left, with this village's own tools. */
  resume(options?: ResumeOptions): Promise<Array<RequestResult>>
  /** Cancels what is still running, and lets go of the database, the sockets and any child processes. */
  close(): Promise<void>
}

/** Bad options or a bad workspace. Nothing was changed. */
export declare class Invalid extends Error {
  private constructor()
  readonly _tag: "Invalid"
  readonly problems: ReadonlyArray<{
    readonly message: string
    /** Relative to the workspace. */
    readonly path?: string
    readonly place?: { readonly line: number; readonly column: number }
    readonly fix?: string
  }>
}

export interface VillageOptions<Tools> {
  /** By name. A servant gets one by naming it in `enabledTools`. */
  readonly tools?: {
    readonly [Name in keyof Tools]: OwnTool<unknown extends Tools[Name] ? Record<string, unknown> : Tools[Name]> & {
      readonly parameters: ToolParameters<Tools[Name]>
    }
  }
}

export interface OwnTool<Args = Record<string, unknown>> {
  readonly description: string
  readonly parameters: ToolParameters<Args>
  /** It changes nothing, so calls of it run side by side, and one that a crash cut short is simply made again. */
  readonly readOnly?: boolean | undefined
  /** What it returns goes to the model, as JSON unless it is a string. So does the message of what it throws. */
  readonly run: (args: Args, context: ToolContext) => unknown
}

export interface ToolContext {
  /** Aborts when the request is cancelled or runs out of time. */
  readonly signal: AbortSignal
  /** The id of the servant that called. */
  readonly agent: string
}

/** A JSON Schema, or a Standard Schema that can describe itself as one, as those of Zod 4 can. */
export type ToolParameters<Args> =
  | { readonly "~standard": StandardSchema<Args> }
  | (Readonly<Record<string, unknown>> & { readonly "~standard"?: undefined })

/** What Village uses of Standard Schema and Standard JSON Schema (https://standardschema.dev). */
export interface StandardSchema<Args> {
  readonly types?: { readonly output: Args } | undefined
  readonly validate: (value: unknown) => Validation | Promise<Validation>
  readonly jsonSchema: { readonly input: (options: { readonly target: "draft-07" }) => Record<string, unknown> }
}

type Validation =
  | { readonly value: unknown; readonly issues?: undefined }
  | {
      readonly issues: ReadonlyArray<{
        readonly message: string
        readonly path?: ReadonlyArray<PropertyKey | { readonly key: PropertyKey }> | undefined
      }>
    }

export interface ResumeOptions {
  /** Cancels the request, whose result then says `cancelled`. */
  readonly signal?: AbortSignal | undefined
  /** Sends `onEvent` each piece of text as it arrives. */
  readonly stream?: boolean | undefined
  /** Gets the log's records for the request's whole tree. */
  readonly onEvent?: ((event: EventRecord | TextEvent) => void) | undefined
  /** Gets the answer at once, where a review or a gate keeps the result back for a while. */
  readonly onAnswer?: ((answer: string) => void) | undefined
  /** Answers for the person. Without it, whatever needs approval is refused. */
  readonly approve?: ((request: ApprovalRequest) => Approval | Promise<Approval>) | undefined
}

export interface RunOptions extends ResumeOptions {
  /** A servant or a judge; the reception if unset. */
  readonly to?: string | undefined
  /** A new one if unset. */
  readonly conversation?: string | undefined
  readonly timeoutSecs?: number | undefined
  /** In place of the village's `tokenBudget`. */
  readonly budget?: number | undefined
  /** In dollars. */
  readonly maxCost?: number | undefined
  /** In place of the `workDir` of every servant that has one. */
  readonly workDir?: string | undefined
  /** A JSON Schema that the final answer must meet. */
  readonly schema?: Readonly<Record<string, unknown>> | undefined
  /** Has the completion gate asked at the end, unless a servant asked it. */
  readonly requireComplete?: boolean | undefined
  /** A repeat gets the first request that had this key. */
  readonly idempotencyKey?: string | undefined
  /** Your span, as W3C Trace Context writes it. The request's exported trace goes under it. */
  readonly traceparent?: string | undefined
}

export type Approval = "once" | "always" | "no"

export interface ApprovalRequest {
  readonly request: string
  readonly agent: string
  readonly kind: "command" | "mcp" | "plan"
  /** The command and its arguments, the MCP tool's name, or a line for each task. */
  readonly subject: ReadonlyArray<string>
  /** An MCP call's arguments, which are no part of what `always` allows. */
  readonly detail?: string
}

export type FinalStatus = "answered" | "failed" | "budget_exhausted" | "timeout" | "undecided" | "cancelled"

/** The object that `village run --json` prints. */
export interface RequestResult {
  readonly request: string
  readonly conversation: string
  readonly status: FinalStatus | "running"
  /** Empty if there is none. */
  readonly answer: string
  /** The answer that went out first, when `answer` is a reconsidered one. */
  readonly firstAnswer?: string
  /** The servant or judge that answered. */
  readonly from?: string
  /** Why there is no answer, and what to do. */
  readonly error?: string
  /** With a schema: the answer, parsed. */
  readonly output?: unknown
  /** With a schema, for a request sent straight to a judge: each target's answer, parsed. */
  readonly outputs?: Readonly<Record<string, unknown>>
  readonly routes: ReadonlyArray<Route>
  /** A delivery failed, timed out or was refused, or a judge was undecided. */
  readonly partial: boolean
  /** A reply was cut off at its output cap. */
  readonly truncated: boolean
  readonly usage: {
    readonly inputTokens: number
    readonly cachedTokens: number
    readonly outputTokens: number
    /** What the token budget was charged. */
    readonly spend: number
    readonly decisionTokens: number
    /** In dollars, of the calls whose prices are known. */
    readonly cost?: number
    /** The models that `cost` leaves out, for want of a price. */
    readonly unpriced?: ReadonlyArray<string>
  }
  readonly review?: More<{
    status: "evaluating" | "reconsidering" | "finished" | "skipped"
    reason?: string
    questions: ReadonlyArray<More<{ question: string; outcome: string }>>
  }>
  readonly completion?: More<{
    complete: boolean
    checks: ReadonlyArray<More<{ command: ReadonlyArray<string>; status: "passed" | "failed" | "unverified" }>>
  }>
}

/** What one call of a judge came to. */
export interface Route {
  readonly judge: string
  readonly caller: string
  readonly rule: number | "otherwise" | "none"
  readonly outcome: "routed" | "fanned" | "returned" | "undecided"
  readonly to: ReadonlyArray<string>
  /** The verdict line, when decided. */
  readonly verdict?: string
  /** Why not, when undecided. */
  readonly reason?: string
}

export interface TextEvent {
  readonly event: "text"
  readonly agent: string
  readonly text: string
}

/** A record of the log. It holds ids, keys and numbers, and never text. */
export type EventRecord = More<{ time: number; request?: string }> &
  (
    | { readonly event: "request end"; readonly status: FinalStatus; readonly elapsed_ms: number }
    | { readonly event: "turn start"; readonly agent: string; readonly hop: number; readonly from: string }
    | { readonly event: "reply" | "handoff" | "ask refused"; readonly agent: string; readonly to: string }
    | { readonly event: "tool"; readonly agent: string; readonly name: string; readonly ok: boolean }
    | ({ readonly event: "judge" } & Omit<Route, "verdict">)
    | { readonly event: OtherEvent }
  )

type OtherEvent =
  | "request start"
  | "turn"
  | "model"
  | "model reserved"
  | "model waiting"
  | "plan wave"
  | "plan bundle"
  | "decision"
  | "decision waiting"
  | "judge fanout"
  | "judge disabled"
  | "gate asked"
  | "gate"
  | "review"
  | "fence refused"
  | "approval"
  | "approval waiting"
  | "mcp unavailable"
  | "schedule"
  | "reload refused"
  | "workspace differs"

/** The fields that programs act on, and others that the manual lists. */
type More<Known> = Readonly<Known> & { readonly [key: string]: unknown }

export {}
