import * as Data from "effect/Data"

/** A server could not be started or did not answer. The message holds none of its keys. */
export class McpFailure extends Data.TaggedError("McpFailure")<{
  readonly message: string
  /** The session is no longer good, so the server did nothing, and the call can be made on a new one. */
  readonly sessionLost?: boolean
  /** The server is there, and would not take the request in this form. */
  readonly refused?: boolean
}> {}
