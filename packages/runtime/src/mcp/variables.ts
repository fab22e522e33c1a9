import { services } from "@village/core/world/access"
import { type Environment, variable } from "@village/core/world/environment"
import * as Result from "effect/Result"
import type { ServerSettings } from "./settings.ts"

const REFERENCE = /\$\{([A-Za-z_]\w*)(?::-([^}]*))?\}/g

/** A server's `headers`, or if it has no URL its `env`, with each `${NAME}` and `${NAME:-default}` filled in. */
export function expandValues(
  { url, headers, env: variables }: ServerSettings,
  env: Environment,
): Result.Result<Readonly<Record<string, string>>, string> {
  const written = Object.entries(url === undefined ? variables : headers).map(
    ([key, value]) => [key, String(value)] as const,
  )

  for (const [, name = "", fallback] of written.flatMap(([, value]) => [...value.matchAll(REFERENCE)])) {
    if ((variable(env, name) ?? fallback) === undefined) {
      return Result.fail(`${name} is not set: set it, or put ${name}=… in the workspace's .env`)
    }
    const owner = Object.values(services).find(({ keyVariable }) => keyVariable === name)
    if (owner && url !== undefined && new URL(url).origin !== new URL(owner.url).origin) {
      return Result.fail(`${name} goes only to its own service: keep this server's key in a variable of another name`)
    }
  }
  const fill = (_: string, name: string, fallback = "") => variable(env, name) ?? fallback
  return Result.succeed(Object.fromEntries(written.map(([key, value]) => [key, value.replaceAll(REFERENCE, fill)])))
}
