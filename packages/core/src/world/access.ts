// Where a model's calls go, and which key may go with them.
import * as Redacted from "effect/Redacted"
import * as Result from "effect/Result"
import type { Problem } from "../problems/problem.ts"
import { type Environment, variable } from "./environment.ts"

/** A hosted service: its own address, and the usual variables for its key, another address and its model. */
export interface HostedService {
  readonly url: string
  readonly keyVariable: string
  readonly urlVariable: string
  readonly modelVariable: string
}

const service = (url: string, prefix: string): HostedService => ({
  url,
  keyVariable: `${prefix}_API_KEY`,
  urlVariable: `${prefix}_BASE_URL`,
  modelVariable: `${prefix}_MODEL`,
})

export const services = {
  openai: service("https://api.openai.com/v1", "OPENAI"),
  anthropic: service("https://api.anthropic.com", "ANTHROPIC"),
  gemini: service("https://generativelanguage.googleapis.com/v1beta/openai", "GEMINI"),
  typesafe: { ...service("https://api.typesafe.ai", "TYPESAFE"), modelVariable: "TYPESAFE_DEFAULT_MODEL" },
  cloudflare: { ...service("https://api.cloudflare.com/client/v4", "CLOUDFLARE"), keyVariable: "CLOUDFLARE_API_TOKEN" },
} as const

export interface EndpointAccess {
  readonly baseUrl: string
  /** Labelled with the variable that it came from. */
  readonly apiKey: Redacted.Redacted | undefined
}

/** Why `text` is not a valid base URL, if it is not. */
export function baseUrlFault(text: string): string | undefined {
  const url = URL.parse(text)
  if (!url || !/^https?:$/.test(url.protocol)) return "must be a URL that starts with http:// or https://"
  return url.username || url.password ? "must not hold a user name or a password" : undefined
}

const sameHost = (a: string, b: string | undefined): boolean =>
  b !== undefined && URL.parse(a)?.origin === URL.parse(b)?.origin

/** The value of a service's usual key that may go to `baseUrl`. A host that only world.json names gets none. */
function usualKey(
  { url, keyVariable, urlVariable }: HostedService,
  baseUrl: string,
  env: Environment,
): string | undefined {
  if (sameHost(baseUrl, url) || sameHost(baseUrl, env.process.get(urlVariable))) return variable(env, keyVariable)
  return sameHost(baseUrl, env.file.get(urlVariable)) ? env.file.get(keyVariable) : undefined
}

export function accessTo(
  hosted: HostedService,
  settings: { readonly baseUrl?: string | undefined; readonly apiKeyEnv?: string | undefined },
  env: Environment,
): Result.Result<EndpointAccess, Problem> {
  const given = settings.baseUrl ?? variable(env, hosted.urlVariable) ?? hosted.url
  const fault = baseUrlFault(given)
  if (fault) return Result.fail({ message: `${hosted.urlVariable} ${fault}` })
  const baseUrl = given.trim().replace(/\/+$/, "")
  const ownHost = sameHost(baseUrl, hosted.url)

  const name = settings.apiKeyEnv ?? hosted.keyVariable
  const owner = Object.values(services).find(({ keyVariable }) => keyVariable === name)
  const urlIsFromFile = !ownHost && settings.baseUrl === undefined && !env.process.has(hosted.urlVariable)
  const key = owner ? usualKey(owner, baseUrl, env) : urlIsFromFile ? env.file.get(name) : variable(env, name)

  if (key !== undefined) {
    if (/^[ -~]+$/.test(key)) return Result.succeed({ baseUrl, apiKey: Redacted.make(key, { label: name }) })
    return Result.fail({ message: `${name} holds a line break or a character that is not ASCII`, fix: "copy it again" })
  }
  // A server of one's own often needs no key.
  if (settings.apiKeyEnv === undefined && !ownHost) return Result.succeed({ baseUrl, apiKey: undefined })

  const { host } = new URL(baseUrl)
  if (variable(env, name) === undefined) {
    return Result.fail({ message: `${name} is not set`, fix: `set it, or put ${name}=… in the workspace's .env` })
  }
  return Result.fail(
    owner && !urlIsFromFile
      ? {
          message: `${name} is not sent to ${host}, which only the workspace names`,
          fix: `set ${owner.urlVariable} to that address, or keep that host's key in a variable of another name`,
        }
      : {
          message: `${name} is not sent to ${host}: a base URL from .env gets only keys from .env`,
          fix: `put ${name} in .env too, or set ${hosted.urlVariable} outside it`,
        },
  )
}
