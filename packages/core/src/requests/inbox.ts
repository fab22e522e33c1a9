// What waits for a person, and what a person can do with it.
import * as Data from "effect/Data"
import * as Schema from "effect/Schema"
import { Attachment } from "../chat/attachment.ts"

/** Who gets a request's questions and approvals: whoever sent it. */
export const USER = "user"

export const ItemKind = Schema.Literals(["message", "question", "label", "audit", "approval"])
export type ItemKind = typeof ItemKind.Type

const Label = Schema.Union([Schema.String, Schema.Finite, Schema.Boolean])

/** One of a judge's questions. Its answer is the `value` of one of its options. */
export const ItemQuestion = Schema.Struct({
  name: Schema.String,
  type: Schema.Literals(["choice", "score", "noul"]),
  ask: Schema.String,
  options: Schema.Array(Schema.Struct({ value: Label, description: Schema.String })),
})
export type ItemQuestion = typeof ItemQuestion.Type

export const InboxItem = Schema.Struct({
  id: Schema.String,
  kind: ItemKind,
  /** A person's id, or `user`. */
  to: Schema.String,
  request: Schema.String,
  conversation: Schema.String,
  text: Schema.String,
  /** When it began to wait, in milliseconds since 1970. */
  time: Schema.Int,
  /** For a label or an audit: the judge, and what it asks about `text`. */
  judge: Schema.optional(Schema.String),
  questions: Schema.optional(Schema.Array(ItemQuestion)),
})
export type InboxItem = typeof InboxItem.Type

/** Oldest first. `next` is the cursor of the page that follows, if one does. */
export const InboxPage = Schema.Struct({ items: Schema.Array(InboxItem), next: Schema.NullOr(Schema.String) })
export type InboxPage = typeof InboxPage.Type

/** Why an item came, and what can be done with it. */
export const ItemContext = Schema.Struct({
  /** The servant that sent it, or `user`. */
  from: Schema.String,
  /** The verdict and the note of each judge that it came through. */
  verdicts: Schema.optional(Schema.Array(Schema.String)),
  /** The person who had it before. */
  forwardedBy: Schema.optional(Schema.String),
  /** In `then`: the answer, which can be accepted as it is, and who wrote it. */
  draftBy: Schema.optional(Schema.String),
  draft: Schema.optional(Schema.String),
  attachments: Schema.optional(Schema.Array(Attachment)),
  /** The answer must meet the request's schema. */
  mustMeetSchema: Schema.optional(Schema.Boolean),
  /** The servants whose turns wait for it. It cannot be forwarded to them. */
  awaitedBy: Schema.optional(Schema.Array(Schema.String)),
})
export type ItemContext = typeof ItemContext.Type

export const ItemDetail = Schema.Struct({
  ...InboxItem.fields,
  ...ItemContext.fields,
  /** False once it has been settled, has timed out, or its request has been cancelled. */
  isOpen: Schema.Boolean,
  /** When it or its request times out, if either does. */
  expires: Schema.optional(Schema.Int),
})
export type ItemDetail = typeof ItemDetail.Type

export const Settlement = Schema.Union([
  Schema.Struct({ answer: Schema.String }),
  Schema.Struct({ to: Schema.String }),
  Schema.Struct({ accept: Schema.Literal(true) }),
  Schema.Struct({ answers: Schema.Record(Schema.String, Label) }),
])
export type Settlement = typeof Settlement.Type

/** The user's next message, as the answer to a question. */
const NextMessage = Schema.Struct({ answer: Schema.String, files: Schema.optional(Schema.Array(Attachment)) })

/** How a wait ended. */
export const Settled = Schema.Union([
  NextMessage,
  ...Settlement.members,
  Schema.Struct({ timeout: Schema.Literal(true) }),
])
export type Settled = typeof Settled.Type

export const AnsweredQuestion = Schema.Struct({ from: Schema.String, question: Schema.String, ...NextMessage.fields })
export type AnsweredQuestion = typeof AnsweredQuestion.Type

/** The item and its request are as they were. */
export class SettleError extends Data.TaggedError("SettleError")<{
  /** `refused` is a forward to a member that could not take the message. `stuck` is a request that could not go on. */
  readonly reason: "unknown_item" | "already_settled" | "wrong_shape" | "unknown_member" | "refused" | "stuck"
  /** What is wrong, and what to do. */
  readonly message: string
}> {}
