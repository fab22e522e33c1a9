import type { Token } from "@village/runtime/daemon/http/token"

/**
 * The token goes in the fragment, which a browser sends to no server and puts in no referrer. One that the person
 * chose may open other doors too, so it is shown on a terminal and never written to a log.
 */
export function consoleLink(url: string, { secret, source }: Token, onTerminal: boolean): string {
  const page = `${url.replace(/\/\/(0\.0\.0\.0|\[::\]):/, "//127.0.0.1:")}/`
  return source === "VILLAGE_TOKEN" && !onTerminal ? page : `${page}#token=${encodeURIComponent(secret)}`
}
