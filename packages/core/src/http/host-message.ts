// What a host said when it refused a request. Its words can echo a key, and can hold anything that a terminal obeys.
import * as Predicate from "effect/Predicate"
import * as Redacted from "effect/Redacted"
import { printable } from "../problems/excerpt.ts"

const QUOTED_CHARS = 400
/** An error body can be megabytes of echoed request. Its point is made well before this. */
const SEARCHED_CHARS = 8000
/** Gateways wrap the error of the host behind them, sometimes as JSON inside a string. */
const DEEPEST_WRAPPING = 8
const REMOVED = "[key]"

/** Where hosts put their words. Some spread them over several, such as `error` for the kind and `message` for the rest. */
const MESSAGE_FIELDS = ["error", "message", "errors", "detail", "msg", "error_description"]

/** Keys other than ours, such as the one that a gateway uses for the host behind it. */
const LIKE_A_KEY = [
  /(?<=\bBearer )[\w.~+/=*-]{8,}/gi,
  /(?<=(?:api.?key|token|secret|password|[?&]key)["']? ?[=:] ?["']?)(?=[\w.~+/=*%-]*\d)[\w.~+/=*%-]{8,}/gi,
  /(?<=:\/\/)[^\s/@]+(?=@)/g,
  /\b(?:sk-|gsk_|xai-|hf_|AIza|eyJ)[\w.*-]{3,}[\w*]/g,
  /(?<![\w-])[\w-]*\*{4,}[\w-]*/g,
  /[A-Za-z\d]{32,}/g,
]

/** Where a request went, and with which key. */
interface Endpoint {
  readonly baseUrl: string
  readonly apiKey: Redacted.Redacted | undefined
}

/** The host's own words in an error body, to be searched. They are not safe to show: `quoteHost` is for that. */
export const hostMessage = (body: string): string => wordsIn(body, DEEPEST_WRAPPING).slice(0, SEARCHED_CHARS)

/** The host's words on one short line, in quotation marks, with keys removed. Undefined if it said nothing. */
export function quoteHost(body: string, endpoint: Endpoint): string | undefined {
  const line = printable(hostMessage(body).replaceAll(/\s+/g, " ").trim())
  // Keys go first: one that was cut in half would no longer be recognised.
  const safe = withoutKeys(line, endpoint)
  if (safe === "") return undefined
  return `"${safe.length > QUOTED_CHARS ? `${safe.slice(0, QUOTED_CHARS).toWellFormed()}…` : safe}"`
}

function wordsIn(value: unknown, depth: number): string {
  if (depth === 0) return ""
  if (Array.isArray(value)) return value.flatMap((item) => wordsIn(item, depth - 1) || []).join("; ")
  if (typeof value === "string") {
    // Of a proxy's error page, only the title is worth reading.
    if (/^\s*<(!doctype|html)/i.test(value)) return /<title>([^<]*)/i.exec(value)?.[1] ?? ""
    const inner = parsed(value)
    return inner === undefined ? value : wordsIn(inner, depth - 1)
  }
  if (!Predicate.isObject(value)) return ""
  const inside = (inner: unknown) => wordsIn(inner, depth - 1)
  const said = [...new Set(MESSAGE_FIELDS.map((field) => inside(value[field])))].filter(Boolean).join(": ")
  // OpenRouter says only that the host behind it failed, and keeps that host's own error in `metadata.raw`.
  const words = (Predicate.isObject(value.metadata) && inside(value.metadata.raw)) || said || inside(value.code)
  // Servers built on FastAPI name the field at fault apart from the fault.
  return Array.isArray(value.loc) ? `${value.loc.filter(Predicate.isString).join(".")}: ${words}` : words
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return undefined
  }
}

function withoutKeys(text: string, { baseUrl, apiKey }: Endpoint): string {
  // Some gateways take their key in the address.
  const inAddress = [...(URL.parse(baseUrl)?.searchParams ?? [])].filter(([name]) => /key|token|code|sig/i.test(name))
  const keys = [...(apiKey ? [Redacted.value(apiKey)] : []), ...inAddress.map(([, value]) => value)]
  const ours = keys.filter(Boolean).flatMap((key) => [key, encodeURIComponent(key)].map(echoesOf))
  return [...ours, ...LIKE_A_KEY].reduce((rest, pattern) => rest.replaceAll(pattern, REMOVED), text)
}

/** Matches the key, or a start of it where the host cut it short. A stand-in such as `x` matches only as a word. */
function echoesOf(key: string): RegExp {
  const escaped = (text: string) => text.replaceAll(/[\\^$.*+?()[\]{}|]/g, "\\$&")
  const pattern =
    key.length < 8 ? `(?<![\\w-])${escaped(key)}(?![\\w-])` : `${escaped(key)}|${escaped(key.slice(0, 8))}[\\w+/=-]*`
  return new RegExp(pattern, "g")
}

// Hosts' words for an account that cannot pay. They often come as a 429, but no wait would help.

export const SPEND_CAP =
  /spend(ing)?.(limit|cap)|API usage limits|usage_limit_exceeded|billing_hard_limit|budget.{0,10}exceeded|key limit exceeded/i
export const OUT_OF_CREDIT = /insufficient.(quota|balance|credits)|credit.balance|credits are depleted|billing_error/i
