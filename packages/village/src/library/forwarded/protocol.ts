import type { Approval, ApprovalRequest, EventRecord, RequestResult, TextEvent } from "../api.ts"
import type { EngineTool } from "../own-tool.ts"

/** Names the callbacks of one `run` or `resume`, which stay in the caller's process, and says which there are. */
export interface Caller {
  readonly id: number
  readonly stream: boolean | undefined
  readonly onEvent: boolean
  readonly onAnswer: boolean
  readonly approve: boolean
}

/** What the child does for the caller's process. */
export interface Host {
  open(input: { dir: string; tools: ReadonlyArray<Omit<EngineTool, "call">> }): Promise<void>
  run(input: { submission: unknown; caller: Caller }, signal: AbortSignal): Promise<RequestResult>
  resume(input: { caller: Caller }, signal: AbortSignal): Promise<Array<RequestResult>>
  close(input: null): Promise<void>
}

/** What the caller's process does for the child. */
export interface Guest {
  tool(input: { name: string; args: unknown; agent: string }, signal: AbortSignal): Promise<string>
  onEvent(input: { id: number; event: EventRecord | TextEvent }): void
  onAnswer(input: { id: number; answer: string }): void
  approve(input: { id: number; request: ApprovalRequest }): Approval | Promise<Approval>
}
