import path from "node:path"
import type { Invalid } from "@village/core/problems/problem"
import type { Workspace } from "@village/core/workspace/workspace"
import { readTextSync } from "@village/workspace/text-file"
import * as Effect from "effect/Effect"
import * as Equal from "effect/Equal"
import * as Result from "effect/Result"
import type * as Scope from "effect/Scope"
import { makeServer, type Server } from "./server.ts"
import { parseServers } from "./settings.ts"

/** The servers that an mcp.json names, as the file now stands. None has been started for being listed. */
export type ServersIn = (workspace: Workspace, file: string) => Effect.Effect<ReadonlyArray<Server>, Invalid>

/** An edit replaces only the servers whose entries changed. After a broken edit, the last good version goes on. */
export function trackServers(scope: Scope.Scope): ServersIn {
  const known = new Map<string, { readonly text: string; readonly servers: ReadonlyArray<Server> }>()

  return (workspace, file) =>
    Effect.suspend(() => {
      const last = known.get(file)
      const text = Result.map(readTextSync(path.join(workspace.dir, file), file), (read = "") => read)
      if (last && Result.getOrUndefined(text) === last.text) return Effect.succeed(last.servers)

      const parsed = Result.all({ text, entries: Result.flatMap(text, (read) => parseServers(file, read)) })
      if (Result.isFailure(parsed)) return last ? Effect.succeed(last.servers) : Effect.fail(parsed.failure)

      const before = last?.servers ?? []
      const servers = parsed.success.entries.map(
        (entry) => before.find(({ settings }) => Equal.equals(settings, entry)) ?? makeServer(entry, workspace, scope),
      )
      known.set(file, { text: parsed.success.text, servers })
      const retired = before.filter((server) => !servers.includes(server))
      return Effect.as(Effect.forEach(retired, ({ stop }) => stop).pipe(Effect.uninterruptible), servers)
    })
}
