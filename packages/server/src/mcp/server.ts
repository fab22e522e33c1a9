// The village as an MCP server, whatever the transport.
import { type CallToolResult, McpServer } from "@modelcontextprotocol/server"
import { Facts } from "@village/core/facts/fact"
import { didYouMean } from "@village/core/problems/nearest"
import { quoted } from "@village/core/problems/problem"
import { USER } from "@village/core/requests/inbox"
import type { RequestResult } from "@village/core/requests/result"
import type { Submission } from "@village/core/requests/submission"
import type { Workspace } from "@village/core/workspace/workspace"
import type { Requester } from "@village/runtime/state/requester"
import type { WorkspaceSource } from "@village/workspace/source"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import manifest from "../../../../package.json" with { type: "json" }
import { membersOf } from "../views/members.ts"
import { asReply } from "../views/reply.ts"
import { asWarnings, hasFailedCheck, shortfallsOf } from "../views/shortfalls.ts"

export interface McpBackend {
  readonly source: WorkspaceSource
  /** Only the members that it may send to are listed. */
  readonly caller?: string | undefined
  /** Interrupting it cancels the request. */
  readonly run: (submission: Submission, requester: Requester) => Effect.Effect<RequestResult, Error>
  /** From the HTTP header, for a call that has none in its `_meta`. */
  readonly traceparent?: string | undefined
}

const text = (description: string) => Schema.NonEmptyString.annotate({ description })

const Known = Schema.Struct({
  message: text("What you want done. The village sees nothing else of your conversation."),
  to: Schema.optionalKey(text("An id from `list_members`. Leave it out to let the village route the message.")),
  conversation: Schema.optionalKey(
    text("Any name. Calls with the same name share a history, and the next answers a question."),
  ),
  customer: Schema.optionalKey(text("Whom it is for. What the village remembers of it is kept for them alone.")),
  facts: Schema.optionalKey(
    Facts.annotate({ description: "Values for the facts that `list_members` names. They last for the conversation." }),
  ),
})

/** Other arguments are let through, so that the caller can be told of them. */
const { "~standard": askSchema } = Schema.StructWithRest(Known, [Schema.Record(Schema.String, Schema.Unknown)]).pipe(
  Schema.toStandardSchemaV1,
  Schema.toStandardJSONSchemaV1,
)

// Over HTTP the SDK asks for this at every call.
const askJson = askSchema.jsonSchema.input({ target: "draft-2020-12" })
const Ask = { "~standard": { ...askSchema, jsonSchema: { ...askSchema.jsonSchema, input: () => askJson } } }

const noArgument = (name: string): string => `\`ask\` has no argument ${quoted(name)}`

const saying = (said: string) => ({ content: [{ type: "text" as const, text: said }] })

/** The client's model reads all of a result. What a person has been sent, such as a draft to check, is not for it. */
const forClient = ({ waitingFor, ...result }: RequestResult): RequestResult => ({
  ...result,
  ...(waitingFor && { waitingFor: waitingFor.map((item) => (item.to === USER ? item : { ...item, text: "" })) }),
})

/** The warnings come first, since a client may show only the start of a long text. */
function replyOf(workspace: Workspace, result: RequestResult, ignored: ReadonlyArray<string>): CallToolResult {
  const { status, answer, error } = asReply(workspace, result)
  if (status !== "answered")
    return { ...saying(`${status}: ${error}`), structuredContent: forClient(result), isError: true }
  const warnings = asWarnings([
    ...shortfallsOf(result),
    ...ignored.map((name) => `${noArgument(name)}, so it was not used`),
  ])
  const said = warnings ? `${warnings}\n\n${answer}` : answer
  return { ...saying(said), structuredContent: forClient(result), isError: hasFailedCheck(result) }
}

export function mcpServer({ source, caller, run, traceparent }: McpBackend): McpServer {
  const server = new McpServer({ name: "village", version: manifest.version })

  server.registerTool(
    "ask",
    { description: "Send a message to this village of agents, and wait for its answer.", inputSchema: Ask },
    ({ message, to, conversation, customer, facts, ...others }, { mcpReq: { signal, notify, _meta: meta } }) => {
      const unknown = Object.keys(others)
      for (const name of unknown) {
        const meant = didYouMean(name, Object.keys(Known.fields))
        if (meant) return { ...saying(`${noArgument(name)}: ${meant}`), isError: true }
      }
      // Clients that hear of progress keep waiting past their own timeout.
      const onEvent: Requester["onEvent"] = (record) => {
        if (meta?.progressToken === undefined || !("agent" in record)) return
        const step = `${record.agent}: ${record.event}`
        const params = { progressToken: meta.progressToken, progress: record.seq ?? 0, message: step }
        notify({ method: "notifications/progress", params }).catch(() => {})
      }
      const parent = typeof meta?.traceparent === "string" ? meta.traceparent : traceparent
      const submission = {
        message,
        to,
        conversation,
        customer,
        facts,
        traceparent: parent,
        endsOnQuestion: !conversation,
      }
      const reply = Effect.match(Effect.zip(source.current, run(submission, { onEvent })), {
        onSuccess: ([workspace, result]) => replyOf(workspace, result, unknown),
        onFailure: (failure) => ({ ...saying(failure.message), isError: true }),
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
    async () => saying(JSON.stringify(membersOf(await Effect.runPromise(source.current), caller))),
  )

  return server
}
