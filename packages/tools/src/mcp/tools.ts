// A server's tools, as a servant is offered them.
import type { CallToolResult, ContentBlock } from "@modelcontextprotocol/client"
import { toolName } from "@village/core/world/tool-names"
import { mayBeRounded } from "@village/core/json/exact"
import { limits } from "@village/core/limits"
import * as Effect from "effect/Effect"
import * as Equal from "effect/Equal"
import * as Predicate from "effect/Predicate"
import * as Result from "effect/Result"
import { matchesTool } from "@village/core/world/tool-names"
import { thereIsMore, type ToolOutput } from "@village/core/chat/tool-result"
import { type Tool, ToolFailure } from "@village/runtime/tools/tool"
import type { Permission } from "@village/core/requests/approval"
import type { Server } from "./server.ts"
import type { ServerSettings } from "./settings.ts"
import type { Listed } from "./tool-list.ts"

export const fullNameOf = (server: string, tool: string): string => `mcp__${server}__${tool}`

/** A server's word on this counts only if the person trusts it. */
export const isReadOnly = ({ trusted }: ServerSettings, { annotations }: Listed): boolean =>
  trusted && annotations?.readOnlyHint === true

export function toolOf({ settings, call }: Server, listed: Listed): Tool {
  const fullName = fullNameOf(settings.name, listed.name)
  const readOnly = isReadOnly(settings, listed)
  const allowed =
    readOnly || settings.allow.some((pattern) => matchesTool(pattern, listed.name) || pattern === fullName)
  const { $schema: _, ...parameters } = listed.inputSchema

  return {
    name: toolName(fullName),
    description: listed.description || listed.title || listed.name,
    parameters,
    takesLongIntegers: true,
    prepare(args) {
      if (!Predicate.isObject(args)) return Result.fail("The arguments must be a JSON object.")
      const permission: Permission = { kind: "mcp", subject: [fullName], detail: JSON.stringify(args) }
      return Result.succeed({
        access: readOnly ? "read" : "write",
        pollable: true,
        permission: allowed ? undefined : Effect.succeed(permission),
        run: call(listed, args).pipe(
          Effect.mapError(
            ({ message }) => new ToolFailure({ message: `The MCP server \`${settings.name}\` failed: ${message}` }),
          ),
          Effect.flatMap((result) => {
            const { text, partial } = outputOf(result)
            return result.isError
              ? Effect.fail(new ToolFailure({ message: text, partial }))
              : Effect.succeed({ text, partial })
          }),
        ),
      })
    },
  }
}

function outputOf({ content, structuredContent }: CallToolResult): ToolOutput {
  const parts = content.map(blockText)
  // Servers are advised to repeat it as text for older clients. Many give only a summary there.
  if (Predicate.isNotNullish(structuredContent) && !parts.some((part) => repeats(part, structuredContent))) {
    parts.push(JSON.stringify(structuredContent, markRounded))
  }
  const text = parts.join("\n") || "The tool gave no output."
  const over = text.length - limits.toolResultChars
  if (over <= 0) return { text }
  const note = thereIsMore(`${over} characters are left. Ask for less at a time.`)
  return { text: `${text.slice(0, limits.toolResultChars).toWellFormed()}\n${note}`, partial: true }
}

/** Python's servers put a value that is no object under `result`. */
function repeats(text: string, structured: unknown): boolean {
  const parsed = Result.getOrUndefined(Result.try((): unknown => JSON.parse(text)))
  return [parsed, { result: parsed }, { result: text }].some((value) => Equal.equals(value, structured))
}

/** The SDK has parsed it, and a model must not take a rounded id for the real one. */
const markRounded = (_: string, value: unknown): unknown =>
  mayBeRounded(value) ? `about ${value.toPrecision(15)}` : value

function blockText(block: ContentBlock): string {
  if (block.type === "text") return block.text
  if (block.type === "resource_link") return `[${block.name}: ${block.uri}]`
  if (block.type !== "resource") return `[${block.mimeType}, not shown]`
  return "text" in block.resource ? block.resource.text : `[${block.resource.uri}, not shown]`
}
