// One session with one MCP server. This module and its transports hold all use of the SDK, and load on first need.
import {
  type CallToolResult,
  Client,
  type FetchLike,
  SdkHttpError,
  SSEClientTransport,
  type Tool as Listed,
  type Transport,
} from "@modelcontextprotocol/client"
import type { Environment } from "@village/core/world/environment"
import type { Workspace } from "@village/core/world/workspace"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { fetch } from "undici"
import { expandPath } from "../fence/disk.ts"
import { proxyAgent } from "../http/proxy-agent.ts"
import { isLoopback } from "../http/proxy-settings.ts"
import { capture } from "../sandbox/capture.ts"
import { confinementOfServer } from "../sandbox/confinement.ts"
import { launch } from "../sandbox/launch.ts"
import { redact, type Variables } from "../sandbox/variables.ts"
import { HttpTransport } from "./http-transport.ts"
import { McpFailure } from "./failure.ts"
import type { ServerSettings } from "./settings.ts"
import { stdioTransport } from "./stdio-transport.ts"
import { expandValues } from "./variables.ts"

/** How long a server has to tidy up once it is told that we are leaving. */
const GOODBYE_MS = 300
const LAST_WORDS_BYTES = 1000

export interface Connection {
  readonly tools: ReadonlyArray<Listed>
  /** Interruption tells the server to stop. */
  readonly call: (tool: string, args: Record<string, unknown>) => Effect.Effect<CallToolResult, McpFailure>
  /** Waits until the server has gone. */
  readonly closed: Effect.Effect<void>
}

interface Line {
  readonly transport: Transport
  /** Why the line went dead, where that is known. */
  readonly lastWords?: () => string | undefined
}

export const connect = Effect.fnUntraced(function* (
  server: ServerSettings,
  workspace: Workspace,
  env: Environment,
): Effect.fn.Return<Connection, McpFailure, Scope.Scope> {
  const values = yield* Effect.mapError(
    Effect.fromResult(expandValues(server, env)),
    (message) => new McpFailure({ message }),
  )
  const { transport, lastWords } = yield* server.url === undefined
    ? startServer(server, values, workspace)
    : reachServer(new URL(server.url), values, server.type === "sse")

  const timeout = Math.min(server.timeoutSecs * 1000, 2 ** 31 - 1)
  const request = <A>(send: (options: { signal: AbortSignal; timeout: number }) => Promise<A>) =>
    Effect.tryPromise({
      try: (signal) => send({ signal, timeout }),
      catch: (error) =>
        new McpFailure({
          message: redact(lastWords?.() ?? describe(error), values),
          sessionLost: error instanceof SdkHttpError && (error.status === 404 || error.status === 400),
        }),
    })

  const client = new Client({ name: "village", version: "0.1.0" }, { logger: {} })
  const closed = new Promise<void>((resolve) => (client.onclose = resolve))
  yield* request((options) => client.connect(transport, options))
  const { tools } = yield* request((options) => client.listTools(undefined, options))
  return {
    tools,
    call: (name, args) =>
      request((options) => client.callTool({ name, arguments: args }, options)).pipe(
        Effect.map((result) => (result.isError ? redactResult(result, values) : result)),
      ),
    closed: Effect.promise(() => closed),
  }
})

/** A tool that fails may quote the key that it was refused with. */
const redactResult = (result: CallToolResult, given: Variables): CallToolResult => ({
  isError: true,
  content: result.content.map((block) =>
    block.type === "text" ? { ...block, text: redact(block.text, given) } : block,
  ),
})

/** Of an HTTP error only the status is told, since its body may repeat a key. */
function describe(error: unknown): string {
  if (error instanceof SdkHttpError) return `it answered with HTTP ${error.status}`
  if (!(error instanceof Error)) return String(error)
  return error.cause instanceof Error ? describe(error.cause) : error.message
}

const startServer = Effect.fnUntraced(function* (
  { command = "", args, cwd = ".", sandbox, readPaths }: ServerSettings,
  variables: Readonly<Record<string, string>>,
  workspace: Workspace,
): Effect.fn.Return<Line, McpFailure, Scope.Scope> {
  const program = { argv: [command, ...args], cwd: expandPath(workspace.dir, cwd), variables }
  const tree = yield* launch(program, confinementOfServer(program, { sandbox, readPaths }, workspace)).pipe(
    Effect.mapError(({ message }) => new McpFailure({ message })),
  )

  const stderr = capture(tree.child.stderr, LAST_WORDS_BYTES)
  const transport = stdioTransport(tree)
  yield* sayGoodbye(() => transport.close().then(() => tree.exitCode))
  const { child } = tree
  const ended = () => `it ended with code ${child.exitCode ?? child.signalCode}. ${stderr().text}`.trim()
  return {
    transport,
    lastWords: () => tree.breach()?.message ?? ((child.exitCode ?? child.signalCode) === null ? undefined : ended()),
  }
})

const reachServer = Effect.fnUntraced(function* (
  url: URL,
  headers: Readonly<Record<string, string>>,
  sse: boolean,
): Effect.fn.Return<Line, never, Scope.Scope> {
  const dispatcher = yield* Effect.acquireRelease(
    Effect.sync(() => proxyAgent({ headersTimeout: 0, bodyTimeout: 0, ...(isLoopback(url) && { noProxy: "*" }) })),
    (agent) => Effect.promise(() => agent.destroy()),
  )
  const through = (target: string | URL, init?: object) => fetch(target, { ...init, dispatcher })
  const options = { requestInit: { headers }, fetch: through as FetchLike }
  const transport = sse ? new SSEClientTransport(url, options) : new HttpTransport(url, options)
  yield* Effect.addFinalizer(() => Effect.promise(() => transport.close()))
  if (transport instanceof HttpTransport) yield* sayGoodbye(() => transport.terminateSession())
  return { transport }
})

const sayGoodbye = (goodbye: () => Promise<unknown>) =>
  Effect.addFinalizer(() =>
    Effect.tryPromise(goodbye).pipe(Effect.interruptible, Effect.timeout(GOODBYE_MS), Effect.ignore),
  )
