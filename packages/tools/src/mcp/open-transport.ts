// Starts or reaches a server, for as long as the scope lasts. Nothing has been said to it yet.
import { unescape } from "node:querystring"
import { type FetchLike, SSEClientTransport, type Transport } from "@modelcontextprotocol/client"
import type { Workspace } from "@village/core/workspace/workspace"
import { proxyAgent } from "@village/models/http/proxy-agent"
import { isLoopback } from "@village/models/http/proxy-settings"
import { expandPath } from "@village/sandbox/fence/disk"
import { capture } from "@village/sandbox/processes/capture"
import { confinementOfServer } from "@village/sandbox/processes/confinement"
import { launch, type Launched } from "@village/sandbox/processes/launch"
import * as Effect from "effect/Effect"
import * as Record from "effect/Record"
import type * as Scope from "effect/Scope"
import { fetch } from "undici"
import { McpFailure } from "./failure.ts"
import { HttpTransport } from "./http-transport.ts"
import { stdioTransport } from "./stdio-transport.ts"
import type { FilledSettings } from "./variables.ts"

/** How long a server has to tidy up once it is told that we are leaving. */
const CLOSE_GRACE_MS = 300
const ERROR_OUTPUT_BYTES = 1000

export interface OpenTransport {
  readonly transport: Transport
  /** Why the server has gone, where that is known. */
  readonly exitMessage?: () => string | undefined
  readonly sandbox?: Pick<Launched, "explain" | "isOutdated">
}

export const startServer = Effect.fnUntraced(function* (
  { command = "", args, cwd, env: variables, sandbox, readPaths }: FilledSettings,
  workspace: Workspace,
): Effect.fn.Return<OpenTransport, McpFailure, Scope.Scope> {
  const program = { argv: [command, ...args], cwd: expandPath(workspace.dir, cwd), variables }
  const tree = yield* launch(program, confinementOfServer(program, { sandbox, readPaths }, workspace)).pipe(
    Effect.mapError(({ message }) => new McpFailure({ message })),
  )

  const stderr = capture(tree.child.stderr, ERROR_OUTPUT_BYTES)
  const transport = stdioTransport(tree)
  yield* onClose(() => transport.close().then(() => tree.exitCode))
  const { child } = tree
  const ended = () => {
    const { text } = stderr()
    return `it ended with code ${child.exitCode ?? child.signalCode}. ${text}${tree.explain(text)}`.trim()
  }
  return {
    transport,
    sandbox: tree,
    exitMessage: () => tree.breach()?.message ?? ((child.exitCode ?? child.signalCode) === null ? undefined : ended()),
  }
})

/** `fetch` refuses an address that holds a login, in an error that repeats it. So the login goes in a header. */
function withoutLogin(address: string, headers: Readonly<Record<string, string>>) {
  const url = new URL(address)
  if (!url.username && !url.password) return { url, headers }
  const login = Buffer.from(unescape(`${url.username}:${url.password}`)).toString("base64")
  url.username = url.password = ""
  return { url, headers: { authorization: `Basic ${login}`, ...Record.mapKeys(headers, (name) => name.toLowerCase()) } }
}

export const reachServer = Effect.fnUntraced(function* (
  address: string,
  given: Readonly<Record<string, string>>,
  sse: boolean,
): Effect.fn.Return<OpenTransport, never, Scope.Scope> {
  const { url, headers } = withoutLogin(address, given)
  const dispatcher = yield* Effect.acquireRelease(
    Effect.sync(() => proxyAgent({ headersTimeout: 0, bodyTimeout: 0, ...(isLoopback(url) && { noProxy: "*" }) })),
    (agent) => Effect.promise(() => agent.destroy()),
  )
  const through = (target: string | URL, init?: object) => fetch(target, { ...init, dispatcher })
  const options = { requestInit: { headers }, fetch: through as FetchLike }
  const transport = sse ? new SSEClientTransport(url, options) : new HttpTransport(url, options)
  yield* Effect.addFinalizer(() => Effect.promise(() => transport.close()))
  if (transport instanceof HttpTransport) yield* onClose(() => transport.terminateSession())
  return { transport }
})

const onClose = (close: () => Promise<unknown>) =>
  Effect.addFinalizer(() =>
    Effect.tryPromise(close).pipe(Effect.interruptible, Effect.timeout(CLOSE_GRACE_MS), Effect.ignore),
  )
