// The agent card, as JSON. It needs none of the SDK, so a stranger who asks for it makes the daemon load nothing.
import { IMAGE_TYPES } from "@village/core/chat/attachment"
import type { Headers } from "effect/http/Headers"
import manifest from "../../../../package.json" with { type: "json" }
import type { ListedMember } from "../views/members.ts"

export const A2A_PATH = "/a2a"
export const VERSION_HEADER = "a2a-version"

/** Each proxy on the way adds a value, and the first is the client's. */
const firstOf = (header: string | undefined): string | undefined => header?.split(",")[0]?.trim()

/** Where the client has reached the daemon, which behind a proxy is not where it listens. */
function endpointOf({ host, forwarded, "x-forwarded-host": proxy, "x-forwarded-proto": proto }: Headers): string {
  const standard = (key: string) => new RegExp(`(?:^|;)\\s*${key}="?([^;"]+)`, "i").exec(firstOf(forwarded) ?? "")?.[1]
  const scheme = (firstOf(proto) ?? standard("proto"))?.toLowerCase() === "https" ? "https" : "http"
  const origin = URL.parse(`${scheme}://${firstOf(proxy) ?? standard("host") ?? host}`)?.origin
  return (origin ?? `${scheme}://${host}`) + A2A_PATH
}

const ASK = { id: "ask", name: "Ask", description: "Takes a message, and answers it", tags: ["village"] }

const skillOf = ({ id, name, kind, description = name }: ListedMember) => ({ id, name, description, tags: [kind] })

/** Without `members`, it says nothing of this village that is not true of any other. */
export const cardOf = (headers: Headers, members?: ReadonlyArray<ListedMember>) => ({
  name: "Village",
  description: "A village of agents. Its extended card lists those whom a token may address, by `to` in `metadata`.",
  version: manifest.version,
  supportedInterfaces: ["1.0", "0.3"].map((protocolVersion) => ({
    url: endpointOf(headers),
    protocolBinding: "JSONRPC",
    protocolVersion,
  })),
  capabilities: { streaming: true, pushNotifications: false, extendedAgentCard: true },
  securitySchemes: { bearer: { httpAuthSecurityScheme: { scheme: "Bearer" } } },
  securityRequirements: [{ schemes: { bearer: { list: [] } } }],
  defaultInputModes: ["text/plain", "application/json", "application/pdf", ...IMAGE_TYPES],
  defaultOutputModes: ["text/plain"],
  skills: members?.map(skillOf) ?? [ASK],
})

/** A client that names no version may be of 0.3, so it also gets the keys that 0.3 has for the same things. */
export function publicCardOf(headers: Headers): object {
  const card = cardOf(headers)
  if (headers[VERSION_HEADER]?.startsWith("1")) return card
  return {
    ...card,
    protocolVersion: "0.3.0",
    url: endpointOf(headers),
    preferredTransport: "JSONRPC",
    supportsAuthenticatedExtendedCard: true,
    securitySchemes: { bearer: { ...card.securitySchemes.bearer, type: "http", scheme: "Bearer" } },
    security: [{ bearer: [] }],
  }
}
