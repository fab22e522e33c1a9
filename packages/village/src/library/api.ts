// The library's public types. `npm run types` copies them to launch/library.d.ts, which must import nothing.
import type { CheckReport } from "@village/core/assessment/completion-report"
import type { EventName, VillageEvent } from "@village/core/events/event"
import * as problems from "@village/core/problems/problem"
import type * as approvals from "@village/core/requests/approval"
import type * as inbox from "@village/core/requests/inbox"
import type * as results from "@village/core/requests/result"
import type { Submission } from "@village/core/requests/submission"
import type { TextPiece } from "@village/runtime/state/requester"

/** @internal One of the runtime's types, which the copy spells out in full. */
type Output<Type> = Type

/** @internal The same for what a caller passes in, whose optional keys may also be set to undefined. */
type Input<Type> = Type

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
  readonly problems: ReadonlyArray<
    Output<Omit<problems.Problem, "place"> & { readonly place?: Pick<problems.Place, "line" | "column"> }>
  >
}

/** For `instanceof`. Only Village makes one. */
export const Invalid: abstract new (...args: never) => Invalid = problems.Invalid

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

export type RunOptions = Input<
  Omit<
    Submission,
    | "message"
    | "attachments"
    | "earlier"
    | "instructions"
    | "caller"
    | "fromAnyone"
    | "attended"
    | "standalone"
    | "sharedCost"
    | "endsOnQuestion"
    | "answers"
    | "echo"
    | "workDir"
  >
> &
  ResumeOptions & {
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

export type InboxItem = Output<inbox.InboxItem>

export interface InboxPage {
  readonly items: ReadonlyArray<InboxItem>
  /** The `after` of the next page, if there is one. */
  readonly next: string | null
}

export type Settlement = { readonly answer: string } | { readonly to: string } | { readonly accept: true }

export type Approval = "once" | "always" | "no"

export type ApprovalRequest = Output<approvals.ApprovalRequest>

export type FinalStatus = Output<results.FinalStatus>

/** The object that `village run --json` prints. */
export type RequestResult = Output<Omit<results.RequestResult, "review" | "completion">> & {
  readonly review?: More<{
    status: Output<NonNullable<results.RequestResult["review"]>["status"]>
    reason?: string
    questions: ReadonlyArray<More<{ question: string; outcome: string }>>
  }>
  readonly completion?: More<{
    complete: boolean
    checks: ReadonlyArray<More<Output<Pick<CheckReport, "command" | "status">>>>
  }>
}

/** What one call of a judge came to. */
export type Route = Output<results.Route>

export type TextEvent = Output<{ readonly event: "text" } & Pick<TextPiece, "agent" | "text">>

/** A record of the log. It holds ids, keys and numbers, and never text. */
export type EventRecord = More<{ time: number; request?: string }> &
  Output<DetailedEvent | { readonly event: Exclude<EventName, DetailedEvent["event"]> }>

/** @internal The events that programs act on, with the fields that the library promises. */
type DetailedEvent =
  | VillageEvent<"request end">
  | Pick<VillageEvent<"turn start">, "event" | "agent" | "hop" | "from">
  | Pick<VillageEvent<"reply" | "handoff" | "ask refused">, "event" | "agent" | "to">
  | Pick<VillageEvent<"tool">, "event" | "agent" | "name" | "ok">
  | ({ readonly event: "judge" } & Omit<Route, "verdict">)

/** The fields that programs act on, and others that the manual lists. */
type More<Known> = Readonly<Known> & { readonly [key: string]: unknown }
