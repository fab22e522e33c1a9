// mcp.json, at the top of the workspace for every servant, or in agents/<id>/ for one.
import { decodeJson } from "@village/core/json/decode"
import type { Finding } from "@village/core/json/finding"
import { Invalid } from "@village/core/problems/problem"
import { Seconds, Strings, withDefault } from "@village/core/world/fields"
import * as Result from "effect/Result"
import * as Schema from "effect/Schema"

const optional = Schema.optionalKey
const Values = Schema.Record(Schema.String, Schema.Union([Schema.String, Schema.Finite, Schema.Boolean]))

const ServerEntry = Schema.Struct({
  type: optional(Schema.Literals(["stdio", "http", "streamable-http", "streamableHttp", "sse"])),
  command: optional(Schema.NonEmptyString),
  args: withDefault(Strings, []),
  env: withDefault(Values, {}),
  cwd: optional(Schema.String),
  url: optional(Schema.String),
  headers: withDefault(Values, {}),
  // Clients differ in which of these two turns a server off.
  disabled: withDefault(Schema.Boolean, false),
  enabled: withDefault(Schema.Boolean, true),
  /** The tools that need no approval, by the server's own names. */
  allow: withDefault(Strings, []),
  /** Whether to believe the server when it marks a tool as read-only. */
  trusted: withDefault(Schema.Boolean, false),
  sandbox: withDefault(Schema.Boolean, true),
  /** Secrets and ignored files that the sandbox is not to hide from it. */
  readPaths: withDefault(Strings, []),
  timeoutSecs: withDefault(Seconds, 120),
})
export type ServerEntry = typeof ServerEntry.Type

const McpFile = Schema.Struct({ mcpServers: Schema.Record(Schema.String, ServerEntry) })

export interface ServerSettings extends ServerEntry {
  readonly name: string
  /** The mcp.json that names it, from the workspace. */
  readonly file: string
}

/** The servers of one mcp.json that are not disabled. */
export function parseServers(file: string, text: string): Result.Result<ReadonlyArray<ServerSettings>, Invalid> {
  if (/^\s*(\{\s*\})?\s*$/.test(text)) return Result.succeed([])
  return Result.map(decodeJson(file, text, McpFile, { check: mistakesIn }), ({ mcpServers }) =>
    Object.entries(mcpServers).flatMap(([name, entry]) =>
      entry.disabled || !entry.enabled ? [] : { ...entry, name, file },
    ),
  ).pipe(Result.mapError(withoutSource))
}

function* mistakesIn({ mcpServers }: typeof McpFile.Type): Generator<Finding> {
  for (const [name, { command, url }] of Object.entries(mcpServers)) {
    const at = ["mcpServers", name]
    if ((command === undefined) === (url === undefined)) {
      yield { at, onKey: true, message: `\`${name}\` needs either a \`command\` or a \`url\`` }
    } else if (url !== undefined && !/^https?:$/.test(URL.parse(url)?.protocol ?? "")) {
      yield { at: [...at, "url"], message: "`url` must start with http:// or https://" }
    }
  }
}

/** The line of a mistake may hold a key, so only its number is given. */
const withoutSource = ({ problems }: Invalid): Invalid =>
  new Invalid({
    problems: problems.map(({ place, path, ...problem }) => ({
      ...problem,
      path: place ? `${path}:${place.line}:${place.column}` : path,
    })),
  })
