// One server's entry in mcp.json. People paste these from other clients' files, so their spellings are taken too.
import type { JsonMistake } from "@village/core/json/mistake"
import { Seconds, Strings, withDefault } from "@village/core/world/fields"
import * as Predicate from "effect/Predicate"
import * as Record from "effect/Record"
import * as Schema from "effect/Schema"

const optional = Schema.optionalKey
const Value = Schema.Union([Schema.String, Schema.Finite, Schema.Boolean])
const Values = Schema.Record(Schema.String, Value)
const program = { args: withDefault(Schema.Array(Value), []), env: withDefault(Values, {}) }

export const ServerEntry = Schema.Struct({
  type: optional(Schema.String),
  transportType: optional(Schema.String),
  transport: optional(Schema.Unknown),

  // OpenCode writes a list with the arguments, and Zed an object.
  command: optional(Schema.Union([Schema.String, Strings, Schema.Struct({ path: Schema.String, ...program })])),
  ...program,
  environment: withDefault(Values, {}),
  envFile: optional(Schema.String),
  cwd: withDefault(Schema.String, "."),

  url: optional(Schema.String),
  serverUrl: optional(Schema.String),
  httpUrl: optional(Schema.String),
  headers: withDefault(Values, {}),

  disabled: withDefault(Schema.Boolean, false),
  enabled: withDefault(Schema.Boolean, true),
  includeTools: optional(Strings),
  tools: optional(Schema.Unknown),
  excludeTools: withDefault(Strings, []),
  disabledTools: withDefault(Strings, []),

  allow: withDefault(Strings, []),
  trusted: withDefault(Schema.Boolean, false),
  sandbox: withDefault(Schema.Boolean, true),
  readPaths: withDefault(Strings, []),
  timeoutSecs: withDefault(Seconds, 120),
})
export type ServerEntry = typeof ServerEntry.Type

/** What an entry means, in one spelling. Its placeholders are still to be filled in. */
export interface EntrySettings {
  /** Undefined for a URL that may be either kind. */
  readonly type: Transport | undefined
  /** A server has either this or a `url`. */
  readonly command: string | undefined
  readonly args: ReadonlyArray<string>
  readonly env: Readonly<Record<string, string>>
  readonly envFile: string | undefined
  readonly cwd: string
  readonly url: string | undefined
  readonly headers: Readonly<Record<string, string>>
  /** These three are patterns for the server's own names of its tools. */
  readonly includeTools: ReadonlyArray<string>
  readonly excludeTools: ReadonlyArray<string>
  readonly allow: ReadonlyArray<string>
  /** Whether to believe the server when it marks a tool as read-only. */
  readonly trusted: boolean
  readonly sandbox: boolean
  /** Secrets and ignored files that the sandbox is not to hide from it. */
  readonly readPaths: ReadonlyArray<string>
  readonly timeoutSecs: number
}

type Transport = "stdio" | "http" | "sse"

const TRANSPORTS = new Map<string, Transport | undefined>([
  ["stdio", "stdio"],
  ["local", "stdio"],
  ["http", "http"],
  ["streamable", "http"],
  ["streamablehttp", "http"],
  ["httpstream", "http"],
  ["sse", "sse"],
  ["remote", undefined],
  ["url", undefined],
])

export const ADDRESS_KEYS = ["command", "url", "serverUrl", "httpUrl"] as const

export const isEnabled = ({ disabled, enabled }: ServerEntry): boolean => enabled && !disabled

export const isHttpUrl = (url: string): boolean => /^https?:$/.test(URL.parse(url)?.protocol ?? "")

const typeIn = ({ type, transportType, transport }: ServerEntry): string | undefined =>
  [type, transportType, transport].find(Predicate.isString)?.toLowerCase().replaceAll(/[-_ ]/g, "")

function programOf({ command = "", args, env, environment }: ServerEntry) {
  if (Predicate.hasProperty(command, "path")) return { argv: [command.path, ...command.args], env: command.env }
  // Cursor takes a whole command line, such as `npx -y a-server`. A path may have spaces of its own.
  const isLine = typeof command === "string" && args.length === 0 && /^[\w.-]+ [^"']*$/.test(command)
  return { argv: [isLine ? command.trim().split(/ +/) : command, args].flat(), env: { ...environment, ...env } }
}

export function settingsOf(entry: ServerEntry): EntrySettings {
  const { envFile, cwd, allow, trusted, sandbox, readPaths, timeoutSecs } = entry
  const { argv, env } = programOf(entry)
  const [command, ...args] = argv.map(String)
  const type = TRANSPORTS.get(typeIn(entry) ?? "")
  const url = entry.httpUrl || entry.url || entry.serverUrl || undefined
  // Forms write both, and say which one counts.
  const unused = command && url && type && (type === "stdio" ? "url" : "command")
  return {
    type,
    command: unused === "command" ? undefined : command || undefined,
    args,
    env: Record.map(env, String),
    envFile,
    cwd,
    url: unused === "url" ? undefined : url,
    headers: Record.map(entry.headers, String),
    includeTools: entry.includeTools ?? (Schema.is(Strings)(entry.tools) ? entry.tools : ["*"]),
    excludeTools: [...entry.excludeTools, ...entry.disabledTools],
    allow,
    trusted,
    sandbox,
    readPaths,
    timeoutSecs,
  }
}

/** Each mistake's place is within the entry. */
export function* mistakesIn(name: string, entry: ServerEntry): Generator<JsonMistake> {
  const { command, url } = settingsOf(entry)
  if (!TRANSPORTS.has(typeIn(entry) ?? "stdio")) {
    yield { at: ["type"], message: `\`${name}\` has an unknown \`type\``, fix: 'use "stdio", "http" or "sse"' }
  }
  if ((command === undefined) === (url === undefined)) {
    yield { at: [], onKey: true, message: `\`${name}\` needs either a \`command\` or a \`url\`` }
  } else if (url !== undefined && !url.includes("{") && !isHttpUrl(url)) {
    yield { at: ["url"], message: "`url` must start with http:// or https://" }
  }
}
