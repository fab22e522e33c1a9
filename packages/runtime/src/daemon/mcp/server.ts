// The village as an MCP server, whatever the transport.
import { type CallToolResult, McpServer } from "@modelcontextprotocol/server"
import type { RequestResult } from "@village/core/requests/result"
import type { Submission } from "@village/core/requests/submission"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import manifest from "../../../../../package.json" with { type: "json" }
import type { Attendant } from "../../requests/attendant.ts"
import type { WorkspaceSource } from "../../workspace/source.ts"
import { membersOf } from "../members.ts"

export interface Front {
  readonly source: WorkspaceSource
  /** Interrupting it cancels the request. */
  readonly run: (submission: Submission, attendant: Attendant) => Effect.Effect<RequestResult, Error>
  /** The transport's, for a call that has none in its `_meta`. */
  readonly traceparent?: string | undefined
}

const text = (description: string) => Schema.NonEmptyString.annotate({ description })

const Ask = Schema.Struct({
  message: text("What you want done. The village sees nothing else of your conversation."),
  to: Schema.optionalKey(text("An id from `list_members`. Leave it out to let the village route the message.")),
  conversation: Schema.optionalKey(text("Any name. Calls with the same name share a history.")),
}).pipe(Schema.toStandardSchemaV1, Schema.toStandardJSONSchemaV1)

const saying = (said: string) => ({ content: [{ type: "text" as const, text: said }] })

function replyOf(result: RequestResult): CallToolResult {
  const { status, answer, error } = result
  const isError = status !== "answered"
  return { ...saying(isError ? `${status}: ${error}` : answer), structuredContent: result, isError }
}

export function mcpServer({ source, run, traceparent }: Front): McpServer {
  const server = new McpServer({ name: "village", version: manifest.version })

  server.registerTool(
    "ask",
    { description: "Send a message to this village of agents, and wait for its answer.", inputSchema: Ask },
    (submission, { mcpReq: { signal, notify, _meta: meta } }) => {
      // Clients that hear of progress keep waiting past their own timeout.
      const onEvent: Attendant["onEvent"] = (record) => {
        if (meta?.progressToken === undefined || !("agent" in record)) return
        const message = `${record.agent}: ${record.event}`
        const params = { progressToken: meta.progressToken, progress: record.seq ?? 0, message }
        notify({ method: "notifications/progress", params }).catch(() => {})
      }
      const parent = typeof meta?.traceparent === "string" ? meta.traceparent : traceparent
      const reply = Effect.match(run({ ...submission, traceparent: parent }, { onEvent }), {
        onSuccess: replyOf,
        onFailure: ({ message }) => ({ ...saying(message), isError: true }),
      })
      return Effect.runPromise(reply, { signal })
    },
  )

  server.registerTool(
    "list_members",
    {
      description: "List the servants and judges that `ask` can be sent to. The first gets a message by default.",
      annotations: { readOnlyHint: true },
    },
    async () => saying(JSON.stringify(membersOf(await Effect.runPromise(source.current)))),
  )

  return server
}
