// Which entry of a servant's list, if any, lets it make a call.
import { type HttpEntry, type HttpMethod, parseUrlPattern, type UrlPattern } from "@village/core/world/http-list"
import { matchesTool as matchesStars } from "@village/core/world/tool-names"

export interface Allowance {
  readonly entry: HttpEntry
  /** Only a wildcard names the host, so it must be a public one. */
  readonly publicOnly: boolean
}

/** `URL` resolves `..`, but a server may find more of them once it has decoded the path, or cut it at a `;`. */
const hidesDots = (path: string): boolean => /(?:\/|%(?:25)*(?:2f|5c))(?:\.|%(?:25)*2e){2}(?:$|[/;%])/i.test(path)

function matches(pattern: UrlPattern, url: URL): boolean {
  const port = url.port || (url.protocol === "https:" ? "443" : "80")
  return (
    matchesStars(pattern.protocol, url.protocol) &&
    matchesStars(pattern.host, url.hostname) &&
    matchesStars(pattern.port, port) &&
    matchesStars(pattern.path, url.pathname) &&
    matchesStars(pattern.query, url.search.slice(1))
  )
}

/** The entry that is closest about the host wins, and then the first. It alone gives the headers. */
export function allowanceFor(list: ReadonlyArray<HttpEntry>, url: URL, method: HttpMethod): Allowance | undefined {
  if (!/^https?:$/.test(url.protocol) || url.username || url.password || hidesDots(url.pathname)) return undefined
  const vagueness = ({ host }: UrlPattern) => (host === "*" ? 2 : Number(host.includes("*")))
  const [best] = list
    .flatMap((entry) => {
      const pattern = parseUrlPattern(entry.url)
      const allows = pattern && entry.methods.includes(method) && matches(pattern, url)
      return allows ? { entry, vagueness: vagueness(pattern) } : []
    })
    .sort((a, b) => a.vagueness - b.vagueness)
  return best && { entry: best.entry, publicOnly: best.vagueness > 0 }
}
