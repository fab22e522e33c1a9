// One HTTP request, with no redirect followed and no second try.
import { isIP } from "node:net"
import { limits } from "@village/core/limits"
import { proxyAgent } from "@village/models/http/proxy-agent"
import { isLoopback } from "@village/models/http/proxy-settings"
import { Agent, type Dispatcher, fetch } from "undici"
import { isPublicAddress, lookUpPublic, PrivateAddress } from "./public-address.ts"

export interface Outgoing {
  readonly url: URL
  readonly method: string
  readonly headers: Readonly<Record<string, string>>
  readonly body: string | undefined
  readonly publicOnly: boolean
}

export interface Incoming {
  readonly status: number
  readonly header: (name: string) => string | undefined
  readonly bytes: Buffer
  /** The body went on past the limit. */
  readonly cut: boolean
}

/** A proxy would resolve the name itself, out of our sight, so a host that must be public is reached directly. */
function dispatcherFor({ url, publicOnly }: Outgoing): Dispatcher {
  if (!publicOnly) return isLoopback(url) ? new Agent() : proxyAgent()
  // An address is never looked up.
  const host = url.hostname.replaceAll(/[[\]]/g, "")
  if (isIP(host) && !isPublicAddress(host)) throw new PrivateAddress()
  return new Agent({ connect: { lookup: lookUpPublic } })
}

/** Each has its own connection, so none that a named host opened is reused for a wildcard. */
export async function send(outgoing: Outgoing, signal: AbortSignal): Promise<Incoming> {
  const { url, method, headers, body = null } = outgoing
  const dispatcher = dispatcherFor(outgoing)
  try {
    const response = await fetch(url, { method, headers, body, redirect: "manual", dispatcher, signal })
    const chunks: Array<Uint8Array> = []
    let size = 0
    for await (const chunk of response.body ?? []) {
      chunks.push(chunk)
      size += chunk.length
      if (size > limits.httpBytes) break
    }
    const header = (name: string) => response.headers.get(name) ?? undefined
    const bytes = Buffer.concat(chunks, Math.min(size, limits.httpBytes))
    return { status: response.status, header, bytes, cut: size > limits.httpBytes }
  } catch (error) {
    // `fetch` says only that it failed.
    throw error instanceof TypeError && error.cause ? error.cause : error
  } finally {
    await dispatcher.destroy()
  }
}
