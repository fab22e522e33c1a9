/** One tool call of the reviewed turn, as the runtime recorded it. */
export interface ToolRecord {
  readonly id: string
  /** The number of its `tool` event. */
  readonly event?: number | undefined
  readonly tool: string
  readonly arguments: string
  readonly result: string
  readonly isError: boolean
  readonly exitCode?: number | undefined
  /** The result is only a part of what the tool found. */
  readonly truncated: boolean
}

/** All that a review looks at. */
export interface Evidence {
  readonly request: string
  readonly answer: string
  readonly tools: ReadonlyArray<ToolRecord>
}
