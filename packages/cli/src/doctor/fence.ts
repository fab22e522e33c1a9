import type { Servant, Workspace } from "@village/core/workspace/workspace"
import { hasNetwork } from "@village/sandbox/processes/confinement"
import { findSandbox } from "@village/sandbox/processes/find-sandbox"
import { startsPrograms } from "@village/tools/commands/inspect"
import type { ServerSettings } from "@village/tools/mcp/settings"
import * as Effect from "effect/Effect"
import { type Check, some } from "./check.ts"

export const serverSubject = ({ name, file }: ServerSettings): string => `MCP server \`${name}\` (${file})`

/** Whether programs can be confined, and what is outside the fence. */
export const checkFence = Effect.fnUntraced(function* (
  { servants }: Workspace,
  servers: ReadonlyArray<ServerSettings>,
): Effect.fn.Return<Array<Check>> {
  const runners = [...servants.values()].filter(startsPrograms)
  const confined = [
    ...runners.filter(({ sandbox }) => sandbox).map(({ id }) => id),
    ...servers.filter(({ sandbox, command }) => sandbox && command).map(({ name }) => name),
  ]
  const subject = "sandbox"
  const sandbox = yield* Effect.match(findSandbox(), {
    onSuccess: ({ name }): Check =>
      name === "bubblewrap"
        ? { subject, status: "ok", summary: name }
        : { subject, status: "warning", summary: `${name}, with a profile that is untested` },
    onFailure: ({ message }): Check =>
      confined.length
        ? { subject, status: "problem", summary: `needed by ${some(confined)}`, details: [message] }
        : { subject, status: "ok", summary: "none, and nothing needs one" },
  })
  return [sandbox, ...runners.map(reachOfServant), ...servers.map(reachOfServer)]
})

function reachOfServant(servant: Servant): Check {
  const { id, sandbox, env, readPaths, writePaths } = servant
  const subject = `servant \`${id}\``
  const lists = { gets: env, "also reads": readPaths, "also writes": writePaths }
  const details = Object.entries(lists).flatMap(([verb, list]) => (list.length ? `${verb} ${some(list)}` : []))
  if (sandbox) {
    const summary = `its commands run inside the fence, with ${hasNetwork(servant) ? "the" : "no"} network`
    return { subject, status: "ok", summary, details }
  }
  const summary = "its commands run outside the fence, because its `sandbox` is false"
  return { subject, status: "warning", summary, details }
}

function reachOfServer(server: ServerSettings): Check {
  const subject = serverSubject(server)
  if (server.url !== undefined) {
    // Only the start is shown: the rest may hold a key, and any part may be a placeholder.
    const host = URL.parse(server.url)?.origin ?? server.url.replace(/(?<=\})[/?].*/s, "")
    const summary = `outside the fence: the arguments of its tools are sent to ${host}`
    return { subject, status: "warning", summary }
  }
  if (!server.sandbox)
    return { subject, status: "warning", summary: "outside the fence, because its `sandbox` is false" }
  const details = [
    "outside the fence: the network, the rest of your files, and services that it can reach, such as Docker",
    ...(server.readPaths.length > 0 ? [`also reads ${some(server.readPaths)}`] : []),
  ]
  return { subject, status: "ok", summary: "kept from the fenced paths", details }
}
