// The headers of a servant's list: filling them in, and keeping them from its model.
import type { Workspace } from "@village/core/workspace/workspace"
import type { HttpEntry } from "@village/core/world/http-list"
import { escape } from "effect/RegExp"
import * as Result from "effect/Result"
import { fillHeaders } from "../mcp/variables.ts"

/** Fails with what to set, and quotes no value. */
export const headersFor = (
  workspace: Workspace,
  { headers }: HttpEntry,
  origin: string,
): Result.Result<Record<string, string>, string> =>
  Result.flatMap(fillHeaders(headers, origin, workspace), (filled) => {
    const unsendable = Object.entries(filled.headers).find(([, value]) => !/^[\t -~]*$/.test(value))
    return unsendable
      ? Result.fail(`its ${unsendable[0]} holds a line break or a character that is not ASCII`)
      : Result.succeed(filled.headers)
  })

/** These say how to talk, not who is talking, and their values turn up in ordinary answers. */
const ORDINARY = /^(?:accept|content-|cache-control|user-agent)|version$/i
/** Anything shorter would be found in ordinary text. */
const SHORTEST_VARIABLE = 4
const SHORTEST_LITERAL = 6

/** Every value that a response must not show. */
export function secretsOf(workspace: Workspace, entry: HttpEntry, origin: string): Array<string> {
  const filled = Result.getOrUndefined(fillHeaders(entry.headers, origin, workspace))
  const values = Object.entries(filled?.headers ?? {}).flatMap(([name, value]) =>
    ORDINARY.test(name) ? [] : [value, value.replace(/^\S+ +/, "")],
  )
  return [
    ...[...(filled?.variables.values() ?? [])].filter(({ length }) => length >= SHORTEST_VARIABLE),
    ...values.filter(({ length }) => length >= SHORTEST_LITERAL),
  ]
}

/** A mark as it is, or escaped for JSON, Markdown, a URL or HTML. */
const ESCAPED = String.raw`%(?:25)?[\da-f]{2}|&#?\w+;|\\+u[\da-f]{4}`
const spellingsOf = (char: string): string =>
  /[a-z\d]/i.test(char) ? char : String.raw`(?:\\{0,8}${char === " " ? "[ +]" : escape(char)}|${ESCAPED})`

/** Servers quote what they were sent, in errors and in redirects. */
export const hide = (text: string, secrets: ReadonlyArray<string>): string =>
  secrets
    .toSorted((a, b) => b.length - a.length)
    .reduce(
      (rest, secret) => rest.replaceAll(new RegExp(secret.split("").map(spellingsOf).join(""), "gi"), "[hidden]"),
      text,
    )
