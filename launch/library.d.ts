// Made by `npm run types` from packages/village/src/library. Edit that, and not this.
/// <reference lib="esnext.disposable" />

/** Opens the village in `dir`. Edits to its files apply to the next request. */
export declare function openVillage<Tools>(dir: string, options?: VillageOptions<Tools>): Promise<OpenVillage>

export interface OpenVillage extends AsyncDisposable {
  /** Rejects only if the request could not be accepted. How it ended is in the result's `status`, which is `running` if it waits for a person. */
  run(message: string, options?: RunOptions): Promise<RequestResult>
  /**
   * Adds a message to a request that is running, and gives that request's result. If it ends before anybody has heard the
   * message, that is the conversation's next request instead, with these options, and this gives its result.
   */
  steer(request: string, message: string, options?: ResumeOptions): Promise<RequestResult>
  /** A page of what waits for people, oldest first. */
  inbox(options?: InboxOptions): Promise<InboxPage>
  /** Answers, forwards, accepts or labels an item, and gives its request's result once that has ended or waits again. */
  settle(id: string, body: Settlement, options?: ResumeOptions): Promise<RequestResult>
  /** Finishes the requests that killed processes left, with this village's own tools. */
  resume(options?: ResumeOptions): Promise<Array<RequestResult>>
  /** Cancels what is still running, but for what waits for a person, and lets go of the database, the sockets and any child processes. */
  close(): Promise<void>
}

/** Bad options or a bad workspace. Nothing was changed. */
export interface Invalid extends Error {
  readonly _tag: "Invalid"
  readonly problems: ReadonlyArray<{
    readonly message: string
    /** Relative to the workspace. A mistake in a flag or a variable has none. */
    readonly path?: string
    readonly fix?: string
    readonly place?: {
      readonly line: number
      readonly column: number
    }
  }>
}

/** For `instanceof`. Only Village makes one. */
export declare const Invalid: abstract new (...args: never) => Invalid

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

export type RunOptions = {
  /** A servant, a judge or a person; the reception if unset. */
  readonly to?: undefined | string
  /** A new one if unset. */
  readonly conversation?: undefined | string
  /** Whom it is for. What is remembered during it is theirs alone. */
  readonly customer?: undefined | string
  /** For judges' rules, by name. They last for the conversation. Text is read as the type that a judge declares. */
  readonly facts?:
    | undefined
    | {
        readonly [key: string]: string | number | boolean
      }
  readonly timeoutSecs?: undefined | number
  /** In place of the village's `tokenBudget`. */
  readonly budget?: undefined | number
  /** In dollars. */
  readonly maxCost?: undefined | number
  /** A JSON Schema that the final answer must meet. */
  readonly schema?:
    | undefined
    | {
        readonly [key: string]: unknown
      }
  /** Has the completion gate asked at the end, unless a servant asked it. */
  readonly requireComplete?: undefined | boolean
  /** Has the required checks run at the end, unless they have run since the last write. */
  readonly requireChecks?: undefined | boolean
  /** Its checks run on what git would commit. */
  readonly staged?: undefined | boolean
  /** A repeat gets the first request that had this key. */
  readonly idempotencyKey?: undefined | string
  /** The caller's span, as W3C Trace Context writes it. The exported trace goes under it. */
  readonly traceparent?: undefined | string
} & ResumeOptions & {
    /** Images, PDFs and text files. Each is a path, or a name with the bytes or their base64. */
    readonly attachments?:
      | ReadonlyArray<string | { readonly name: string; readonly data: Uint8Array | string }>
      | undefined
    /** In place of the `workDir` of every servant that has one. */
    readonly workDir?: string | undefined
  }

export interface InboxOptions {
  /** A person's id, or `user` for questions and approvals. */
  readonly to?: string | undefined
  /** The `next` of the page before. */
  readonly after?: string | undefined
  /** 100 by default. */
  readonly limit?: number | undefined
}

export type InboxItem = {
  readonly id: string
  readonly kind: "approval" | "audit" | "label" | "message" | "question"
  /** A person's id, or `user`. */
  readonly to: string
  readonly request: string
  readonly conversation: string
  readonly text: string
  /** When it began to wait, in milliseconds since 1970. */
  readonly time: number
  /** For a label or an audit: the judge, and what it asks about `text`. */
  readonly judge?: string
  readonly questions?: ReadonlyArray<{
    readonly name: string
    readonly type: "choice" | "noul" | "score"
    readonly ask: string
    readonly options: ReadonlyArray<{
      readonly value: string | number | boolean
      readonly description: string
    }>
  }>
}

export interface InboxPage {
  readonly items: ReadonlyArray<InboxItem>
  /** The `after` of the next page, if there is one. */
  readonly next: string | null
}

export type Settlement = { readonly answer: string } | { readonly to: string } | { readonly accept: true }

export type Approval = "once" | "always" | "no"

export type ApprovalRequest = {
  readonly request: string
  readonly agent: string
  readonly kind: "command" | "mcp" | "plan"
  /** The command and its arguments, the MCP tool's name, or a line for each task. */
  readonly subject: ReadonlyArray<string>
  /** Shown to the person, but no part of what "always" allows: an MCP call's arguments. */
  readonly detail?: string
}

export type FinalStatus = "answered" | "budget_exhausted" | "cancelled" | "failed" | "timeout" | "undecided"

/** The object that `village run --json` prints. */
export type RequestResult = {
  readonly request: string
  readonly conversation: string
  readonly status: "answered" | "budget_exhausted" | "cancelled" | "failed" | "running" | "timeout" | "undecided"
  /** Empty until there is one. An answer that is under review is here while the request is still `running`. */
  readonly answer: string
  /** The answer that went out first, when `answer` is a reconsidered one. */
  readonly firstAnswer?: string
  /** The servant or judge that answered. */
  readonly from?: string
  /** Set when nobody answered: a judge returned the message, and `answer` is its `reply` or its verdict. */
  readonly returned?: true
  /** Why there is no answer, and what to do. */
  readonly error?: string
  /** With a schema: the answer, parsed. */
  readonly output?: unknown
  /** With a schema, for a request sent straight to a judge: each target's answer, parsed. */
  readonly outputs?: {
    readonly [key: string]: unknown
  }
  /** While it is `running`: what it waits for from people, if anything. */
  readonly waitingFor?: ReadonlyArray<InboxItem>
  /** The request that carries what the user added to this one too late for anybody to hear. */
  readonly next?: string
  /** Once it has ended, if it could write: the files that it added, modified or deleted, from their work folder. */
  readonly changedFiles?: ReadonlyArray<string>
  readonly routes: ReadonlyArray<Route>
  /** A delivery failed, timed out or was refused, or a judge was undecided. */
  readonly partial: boolean
  /** A reply was cut off at its output cap, or was forced by `maxToolIterations`. */
  readonly truncated: boolean
  readonly usage: {
    readonly inputTokens: number
    readonly cachedTokens: number
    readonly outputTokens: number
    /** What the token budget was charged. */
    readonly spend: number
    /** The decision model's tokens, which the budget does not count. */
    readonly decisionTokens: number
    /** In dollars, of the calls whose prices are known. */
    readonly cost?: number
    /** The models that `cost` leaves out, for want of a price. */
    readonly unpriced?: ReadonlyArray<string>
  }
} & {
  readonly review?: More<{
    status: "evaluating" | "finished" | "reconsidering" | "skipped"
    reason?: string
    questions: ReadonlyArray<More<{ question: string; outcome: string }>>
  }>
  readonly completion?: More<{
    complete: boolean
    checks: ReadonlyArray<
      More<{
        readonly command: ReadonlyArray<string>
        readonly status: "failed" | "passed" | "unverified"
      }>
    >
  }>
}

/** What one call of a judge came to. */
export type Route = {
  readonly judge: string
  readonly caller: string
  readonly rule: number | "none" | "otherwise"
  readonly outcome: "accepted" | "fanned" | "retried" | "returned" | "routed" | "undecided"
  readonly to: ReadonlyArray<string>
  /** Those whom the answer then passes through, if any. */
  readonly then?: ReadonlyArray<string>
  /** For a judge in `then`: which attempt the answer was, from 1. */
  readonly attempt?: number
  /** `facts` when no model was asked, `local` for the local decision model, and `model` for any other. */
  readonly decidedBy?: string
  /** A chat model wrote the probabilities down, and they were not measured. */
  readonly stated?: true
  /** The verdict line, when decided. */
  readonly verdict?: string
  /** Why not, when undecided. */
  readonly reason?: string
}

export type TextEvent = {
  readonly event: "text"
  readonly agent: string
  readonly text: string
}

/** A record of the log. It holds ids, keys and numbers, and never text. */
export type EventRecord = More<{ time: number; request?: string }> &
  (
    | {
        readonly agent: string
        readonly name: string
        readonly ok: boolean
        readonly event: "tool"
      }
    | {
        readonly agent: string
        readonly hop: number
        readonly from: string
        readonly event: "turn start"
      }
    | {
        readonly agent: string
        readonly to: string
        readonly event: "ask refused" | "handoff" | "reply"
      }
    | {
        readonly status: FinalStatus
        readonly elapsed_ms: number
        readonly returned?: true
        readonly event: "request end"
      }
    | {
        readonly event:
          | "approval"
          | "approval waiting"
          | "attachments"
          | "audit"
          | "decision"
          | "decision waiting"
          | "fence refused"
          | "gate"
          | "gate asked"
          | "history shrunk"
          | "history withheld"
          | "hook"
          | "judge disabled"
          | "judge fanout"
          | "judge start"
          | "mcp unavailable"
          | "model"
          | "model reserved"
          | "model waiting"
          | "notice"
          | "plan bundle"
          | "plan wave"
          | "reload refused"
          | "request start"
          | "review"
          | "schedule"
          | "settled"
          | "steering"
          | "steering heard"
          | "steering passed on"
          | "summary"
          | "summary failed"
          | "turn"
          | "turn resumed"
          | "waiting"
          | "workspace differs"
      }
    | {
        readonly event: "judge"
        readonly judge: string
        readonly caller: string
        readonly rule: number | "none" | "otherwise"
        readonly outcome: "accepted" | "fanned" | "retried" | "returned" | "routed" | "undecided"
        readonly to: ReadonlyArray<string>
        /** Those whom the answer then passes through, if any. */
        readonly then?: ReadonlyArray<string>
        /** For a judge in `then`: which attempt the answer was, from 1. */
        readonly attempt?: number
        /** `facts` when no model was asked, `local` for the local decision model, and `model` for any other. */
        readonly decidedBy?: string
        /** A chat model wrote the probabilities down, and they were not measured. */
        readonly stated?: true
        /** Why not, when undecided. */
        readonly reason?: string
      }
  )

/** The fields that programs act on, and others that the manual lists. */
type More<Known> = Readonly<Known> & { readonly [key: string]: unknown }

export {}
