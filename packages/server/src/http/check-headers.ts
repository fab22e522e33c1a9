// What is refused on its headers alone, before any route sees it.
import { isIP } from "node:net"
import { hostname } from "node:os"
import { limits } from "@village/core/limits"
import { quoted } from "@village/core/problems/problem"
import type { Headers } from "effect/http/Headers"
import { type ApiError, forbidden, tooLarge } from "./api-error.ts"

const nameIn = (host: string): string => host.toLowerCase().replace(/:\d+$/, "")

/**
 * Keeps other sites' pages out. Such a page either sends its own `Origin`, or has pointed its own name at this address,
 * which shows in `Host`. `allowHosts` are accepted in both headers.
 */
export function headerChecker(
  bound: string,
  allowHosts: ReadonlyArray<string>,
): (headers: Headers) => ApiError | undefined {
  const allowed = new Set(allowHosts.map(nameIn))
  const own = new Set(["localhost", bound, hostname()].map(nameIn))
  return ({ host = "", origin, "content-length": length }) => {
    const name = nameIn(host)
    if (!own.has(name) && !allowed.has(name) && !isIP(name.replace(/^\[(.*)\]$/, "$1"))) {
      return forbidden(`the daemon does not go by the name ${quoted(name)}. Add it with \`--allow-host\`.`, "Host")
    }
    if (origin !== undefined) {
      const page = URL.parse(origin)
      if (!page || (page.host !== host.toLowerCase() && !allowed.has(page.hostname)))
        return forbidden(`pages from ${quoted(origin)} may not call the daemon`, "Origin")
    }
    return Number(length) > limits.bodyBytes ? tooLarge() : undefined
  }
}
