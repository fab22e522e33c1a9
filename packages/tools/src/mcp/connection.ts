// One session with one MCP server. This module and those that it imports hold all use of the SDK, and load on first need.
import { Client, ProtocolError, type RequestOptions, SdkHttpError } from "@modelcontextprotocol/client"
import type { Workspace } from "@village/core/workspace/workspace"
import { redact, type Variables } from "@village/sandbox/processes/variables"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Result from "effect/Result"
import * as Scope from "effect/Scope"
import * as Semaphore from "effect/Semaphore"
import manifest from "../../../../package.json" with { type: "json" }
import { McpFailure } from "./failure.ts"
import { type OpenTransport, reachServer, startServer } from "./open-transport.ts"
import type { ServerSettings } from "./settings.ts"
import { type CallResult, callTool } from "./tool-call.ts"
import { type ListedTool, listTools } from "./tool-list.ts"
import { type FilledSettings, fillIn } from "./variables.ts"

export interface Connection {
  /** Its tools as they now stand, and what it says of using them. */
  readonly catalogue: Effect.Effect<
    { readonly tools: ReadonlyArray<ListedTool>; readonly instructions: string },
    McpFailure
  >
  /** Interruption tells the server to stop. */
  readonly call: (tool: ListedTool, args: Record<string, unknown>) => Effect.Effect<CallResult, McpFailure>
  /** Waits until the server has gone. */
  readonly closed: Effect.Effect<void>
}

interface Session {
  readonly client: Client
  readonly request: <A>(send: (options: RequestOptions) => Promise<A>) => Effect.Effect<A, McpFailure>
  readonly closed: Promise<void>
  readonly sandbox: OpenTransport["sandbox"]
}

/** These turn us away, whichever handshake we use. */
const REFUSED_ANY_HANDSHAKE = new Set([401, 403, 429])

/** `initialize` opens a session until the 2026 protocol, and `discover` from then on. `sse` is the oldest transport. */
type Handshake = "initialize" | "discover" | "sse"

export const connect = Effect.fnUntraced(function* (
  settings: ServerSettings,
  workspace: Workspace,
  onToolsChanged: () => void = () => {},
): Effect.fn.Return<Connection, McpFailure, Scope.Scope> {
  const filled = fillIn(settings, workspace)
  if (Result.isFailure(filled)) return yield* new McpFailure({ message: filled.failure })
  const server = filled.success
  const session = yield* negotiate(server, workspace)
  const { client, request, closed, sandbox } = session
  const tools = yield* followTools(session, onToolsChanged)
  const instructions = client.getInstructions()?.trim() ?? ""

  const expectSecretsHidden = Effect.try({
    try: () => sandbox?.isOutdated() === true,
    catch: (error) => new McpFailure({ message: describe(error) }),
  }).pipe(
    Effect.filterOrFail(
      (outdated) => !outdated,
      () => new McpFailure({ message: "a secret has appeared since it started", sessionLost: true }),
    ),
  )
  const failed = (result: CallResult) => explained(redactResult(result, server.secrets), sandbox)

  return {
    catalogue: Effect.map(tools, (listed) => ({ tools: listed, instructions })),
    call: (tool, args) =>
      request((options) => callTool(client, tool, args, options)).pipe(
        Effect.map((result) => (result.isError ? failed(result) : result)),
        (call) => Effect.andThen(expectSecretsHidden, call),
      ),
    closed: Effect.promise(() => closed),
  }
})

/** `initialize` comes first, since an older server may exit or say nothing if anything else does. */
function handshakesFor({ type, url }: FilledSettings): ReadonlyArray<Handshake> {
  if (url === undefined || type === "http") return ["initialize", "discover"]
  return type === "sse" ? ["sse"] : ["initialize", "discover", "sse"]
}

/** Tries each handshake until the server takes one. If it takes none, its first refusal says the most. */
const negotiate = Effect.fnUntraced(function* (
  server: FilledSettings,
  workspace: Workspace,
): Effect.fn.Return<Session, McpFailure, Scope.Scope> {
  const failures: Array<McpFailure> = []
  for (const handshake of handshakesFor(server)) {
    const scope = yield* Scope.fork(yield* Effect.scope)
    const opened = yield* Effect.result(Scope.provide(openSession(server, workspace, handshake), scope))
    if (Result.isSuccess(opened)) return opened.success
    yield* Scope.close(scope, Exit.void)
    failures.push(opened.failure)
    if (!opened.failure.refused) break
  }
  return yield* new McpFailure({ message: failures[0]?.message ?? "" })
})

const openSession = Effect.fnUntraced(function* (
  server: FilledSettings,
  workspace: Workspace,
  handshake: Handshake,
): Effect.fn.Return<Session, McpFailure, Scope.Scope> {
  const { transport, exitMessage, sandbox } = yield* server.url === undefined
    ? startServer(server, workspace)
    : reachServer(server.url, server.headers, handshake === "sse")

  const timeout = Math.min(server.timeoutSecs * 1000, 2 ** 31 - 1)
  const request: Session["request"] = (send) =>
    Effect.tryPromise({
      try: (signal) => send({ signal, timeout }),
      catch: (error) => {
        const status = error instanceof SdkHttpError ? error.status : 0
        return new McpFailure({
          message: redact(exitMessage?.() ?? describe(error), server.secrets),
          sessionLost: status === 400 || status === 404,
          refused:
            error instanceof ProtocolError || (status >= 400 && status < 500 && !REFUSED_ANY_HANDSHAKE.has(status)),
        })
      },
    })

  const versionNegotiation = { mode: handshake === "discover" ? "auto" : "legacy" } as const
  const client = new Client({ name: "village", version: manifest.version }, { logger: {}, versionNegotiation })
  const closed = new Promise<void>((resolve) => (client.onclose = resolve))
  // The SDK times requests, but not the wait for the oldest transport to name its endpoint.
  yield* Effect.timeoutOrElse(
    request((options) => client.connect(transport, options)),
    {
      duration: timeout,
      orElse: () =>
        Effect.fail(
          new McpFailure({ message: `it did not answer within its \`timeoutSecs\` of ${server.timeoutSecs}` }),
        ),
    },
  )
  return { client, request, closed, sandbox }
})

/** Lists the tools, and gives a way to read them that lists them again if they may have changed. */
const followTools = Effect.fnUntraced(function* ({ client, request }: Session, onChanged: () => void) {
  let tools: ReadonlyArray<ListedTool> = []
  let changes = 0
  let listedAt = -1
  client.setNotificationHandler("notifications/tools/list_changed", () => {
    changes++
    onChanged()
  })

  // Under the 2026 protocol, changes are told only to a subscriber. With no subscription, each turn asks.
  let hearsOfChanges = client.getProtocolEra() !== "modern"
  if (!hearsOfChanges && client.getServerCapabilities()?.tools?.listChanged) {
    const subscribe = async (options: RequestOptions) => {
      const { honoredFilter, closed } = await client.listen({ toolsListChanged: true }, options)
      // One may have come before the subscription began.
      changes++
      hearsOfChanges = honoredFilter.toolsListChanged === true
      await closed
      hearsOfChanges = false
    }
    yield* Effect.forkScoped(Effect.ignore(request(subscribe)), { startImmediately: true })
  }

  const current = Effect.gen(function* () {
    if (hearsOfChanges && listedAt === changes) return tools
    const asOf = changes
    tools = yield* request((options) => listTools(client, tools, options))
    listedAt = asOf
    return tools
  }).pipe(Semaphore.makeUnsafe(1).withPermits(1))
  yield* current
  return current
})

/** A tool that fails may quote the key that it was refused with. */
const redactResult = ({ content, structuredContent }: CallResult, given: Variables): CallResult => ({
  isError: true,
  content: content.map((block) => (block.text ? { ...block, text: redact(block.text, given) } : block)),
  structuredContent: JSON.parse(JSON.stringify(structuredContent ?? null), (_, value: unknown) =>
    typeof value === "string" ? redact(value, given) : value,
  ) as unknown,
})

/** A server can only say that it was denied a file, and not how a person could open it. */
function explained(result: CallResult, sandbox: Session["sandbox"]): CallResult {
  const text = sandbox?.explain(result.content.map((block) => block.text ?? "").join("\n"))
  return text ? { ...result, content: [...result.content, { type: "text", text }] } : result
}

/** Of an HTTP error only the status is told, since its body may repeat a key. */
function describe(error: unknown): string {
  if (error instanceof SdkHttpError) return `it answered with HTTP ${error.status}`
  if (!(error instanceof Error)) return String(error)
  return error.cause instanceof Error ? describe(error.cause) : error.message
}
