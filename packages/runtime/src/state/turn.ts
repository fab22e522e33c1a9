import * as path from "node:path"
import type { CountedCall } from "@village/core/budget/input-bound"
import type { ChatReply } from "@village/core/chat/chat-model"
import type { Attachment } from "@village/core/chat/attachment"
import type { ToolResult } from "@village/core/chat/tool-result"
import type { Delivery } from "@village/core/delivery/delivery"
import type { Message } from "@village/core/delivery/message"
import type { MessageItem, RoundItem } from "@village/core/prompt/history"
import type { Servant } from "@village/core/workspace/workspace"
import type { Workplace } from "@village/core/workspace/workspace"
import type { MemoryOwner } from "@village/store/journal/memories"
import * as Scope from "effect/Scope"
import type { RunningRequest } from "./running.ts"
import type { WorkClock } from "./work-clock.ts"

/** One servant at work on one delivery. */
export interface Turn {
  readonly request: RunningRequest
  readonly delivery: Delivery
  readonly servant: Servant
  readonly workDir: string | undefined
  /** The delivery in its envelope. */
  readonly incoming: Message
  readonly clock: WorkClock
  /** What has happened since its message, to be remembered however it ends. A call that is under way has no result. */
  readonly items: Array<MessageItem | RoundItem<ToolResult | undefined>>
  /** Where its servant's history ended when it began, once that is in the journal. */
  historyEnd?: number
  /** Where its history is a client's transcript: for each exchange, a digest of the transcript up to there. */
  transcriptDigests?: ReadonlyArray<string | undefined>
  /** Where `remember` keeps its notes in the journal: whose they are, and those that the turn is shown. */
  memories?: { readonly owner: MemoryOwner; readonly shown: string }
  /** By name, the latest of each: the files of its history, its message and its tools, which it may pass on. */
  files?: Map<string, Attachment>
  rounds: number
  waves: number
  readonly tokens: { prompt: number; cached: number; total: number }
  /** Its last model call whose tokens the host counted. */
  counted?: CountedCall & { readonly model: string }
  /** Set by a transfer that was accepted. */
  transfer?: Delivery
  /** What its tools hold until it ends. Unset until one holds something. */
  scope?: Scope.Closeable
}

/** As much of a turn as its prompt and its tools depend on. `doctor` makes one with no request behind it. */
export interface TurnSetting extends Pick<Turn, "servant" | "workDir" | "files"> {
  readonly delivery: Pick<Delivery, "step" | "answers">
  readonly request: Pick<RunningRequest, "workspace" | "requester"> & {
    readonly journal: Pick<RunningRequest["journal"], "append" | "recall" | "store">
  }
}

/** What a tool that works on the village itself gets, beyond what a file tool does. */
export interface TurnCall extends Workplace {
  readonly turn: Turn
  readonly step: string
}

export const scopeOf = (turn: Turn): Scope.Scope => (turn.scope ??= Scope.makeUnsafe())

export function noteFiles(turn: Turn, files: ReadonlyArray<Attachment> | undefined): void {
  for (const file of files ?? []) (turn.files ??= new Map()).set(file.name, file)
}

export interface WorkDirSettings extends Pick<RunningRequest, "workspace"> {
  readonly submission: Pick<RunningRequest["submission"], "workDir">
}

/** `--work-dir` takes the place of each servant's own. It gives one to the others only where nobody has any. */
export function workDirOf({ workspace, submission }: WorkDirSettings, servant: Servant): string | undefined {
  if (servant.workDir !== undefined) return submission.workDir ?? path.resolve(workspace.dir, servant.workDir)
  return submission.workDir && workspace.world.agents.every(({ workDir }) => workDir === undefined)
    ? submission.workDir
    : undefined
}

export function countTokens({ tokens }: Turn, { usage }: ChatReply): void {
  if (!usage) return
  tokens.prompt += usage.inputTokens
  tokens.cached += usage.cachedTokens
  tokens.total += usage.inputTokens + usage.outputTokens
}
