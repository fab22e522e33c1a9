// One call of the http tool: its redirects, each held to the list, and what the model is told of it.
import { STATUS_CODES } from "node:http"
import { thereIsMore, type ToolOutput } from "@village/core/chat/tool-result"
import { limits } from "@village/core/limits"
import { errorMessage } from "@village/core/problems/error-message"
import type { Workplace } from "@village/core/workspace/workspace"
import type { HttpMethod } from "@village/core/world/http-list"
import { ToolFailure } from "@village/runtime/tools/tool"
import * as Result from "effect/Result"
import { allowanceFor } from "./allowed.ts"
import { headersFor, hide, secretsOf } from "./headers.ts"
import { PrivateAddress } from "./public-address.ts"
import { bodyText } from "./response-text.ts"
import { type Incoming, send } from "./send.ts"

export interface HttpCall {
  readonly url: string
  readonly method: HttpMethod
  /** Anything but a string is sent as JSON. */
  readonly body?: unknown
}

interface Hop {
  readonly url: URL
  readonly method: HttpMethod
  readonly body: string | undefined
}

const REDIRECTS = new Set([301, 302, 303, 307, 308])
/** What a model needs of a response's headers: where a new thing is, the next page, and when to try again. */
const SHOWN_HEADERS = ["location", "link", "retry-after"]

export async function callHttp(call: HttpCall, place: Workplace, cancelled: AbortSignal): Promise<ToolOutput> {
  let hop = firstHop(call)
  const deadline = AbortSignal.timeout(limits.httpSecs * 1000)
  const signal = AbortSignal.any([cancelled, deadline])
  const secrets: Array<string> = []
  /** A line for each redirect. After a POST, it tells the model that the POST was made. */
  const trail: Array<string> = []
  try {
    for (;;) {
      const response = await sendListed(hop, place, secrets, signal)
      const { status, header } = response
      const statusLine = `HTTP ${status} ${STATUS_CODES[status] ?? ""}`.trim()
      const next = redirected(hop, response)
      if (next) {
        trail.push(`${statusLine}: the ${hop.method} was answered with a redirect to ${next.url.href}`)
        if (trail.length > limits.httpRedirects) throw refusal(`Stopped after ${limits.httpRedirects} redirects.`)
        hop = next
        continue
      }
      const headers = SHOWN_HEADERS.flatMap((name) => (header(name) ? `${name}: ${header(name)}` : []))
      const head = hide([...trail, statusLine, ...headers].join("\n"), secrets)
      // Hidden before it is cut, or half of a secret could be left.
      const part = partOf(hide(await bodyText(response, signal), secrets), call, response.cut)
      const output = { ...part, text: `${head}\n\n${part.text}`.trimEnd() }
      return status < 400 ? output : Promise.reject(new ToolFailure({ message: output.text, partial: output.partial }))
    }
  } catch (error) {
    const { message, fenced = false } = failureOf(error, hop, deadline)
    throw new ToolFailure({ message: hide([...trail, message].join("\n"), secrets), fenced })
  }
}

const refusal = (message: string, fenced = false): ToolFailure => new ToolFailure({ message, fenced })

function firstHop({ url: written, method, body }: HttpCall): Hop {
  const url = URL.parse(written)
  if (!url) throw refusal("That is not a whole URL. Begin it with https:// or http://.")
  if (body === undefined || body === "") return { url, method, body: undefined }
  if (method === "GET" || method === "HEAD") throw refusal(`A ${method} has no body. Give a method, or use the query.`)
  return { url, method, body: typeof body === "string" ? body : JSON.stringify(body) }
}

/** Adds to `secrets` what it sends. */
function sendListed(hop: Hop, { workspace, servant }: Workplace, secrets: Array<string>, signal: AbortSignal) {
  const { url, method, body } = hop
  const allowance = allowanceFor(servant.http, url, method)
  if (!allowance) throw refusal(`Refused: ${method} ${url.href} is not among the addresses that you may call.`, true)
  const listed = headersFor(workspace, allowance.entry, url.origin)
  if (Result.isFailure(listed))
    throw refusal(`Not sent. A person must mend the headers for ${allowance.entry.url}: ${listed.failure}.`)
  secrets.push(...servant.http.flatMap((entry) => secretsOf(workspace, entry, url.origin)))
  const own = Object.entries(listed.success).map(([name, value]) => [name.toLowerCase(), value] as const)
  const headers = { "user-agent": "village", ...(body && { "content-type": typeOf(body) }), ...Object.fromEntries(own) }
  return send({ ...hop, headers, publicOnly: allowance.publicOnly }, signal)
}

function typeOf(body: string): string {
  if (Result.isSuccess(Result.try(() => JSON.parse(body)))) return "application/json"
  return /^[^\s=&]+=\S*$/.test(body) ? "application/x-www-form-urlencoded" : "text/plain; charset=utf-8"
}

/** As browsers go on: a POST that has been dealt with is followed by a GET, and is not sent again. */
function redirected(hop: Hop, { status, header }: Incoming): Hop | undefined {
  const location = REDIRECTS.has(status) && header("location")
  const url = location && URL.parse(location, hop.url.href)
  if (!url) return undefined
  const isDealtWith = hop.method !== "HEAD" && status !== 307 && status !== 308
  return isDealtWith ? { url, method: "GET", body: undefined } : { ...hop, url }
}

/** A fragment is never sent, so it can say where to read on. */
function partOf(text: string, { url, method }: HttpCall, cut: boolean): ToolOutput {
  const start = Number(/#offset=(\d+)$/.exec(url)?.[1] ?? 0)
  const end = start + limits.toolResultChars
  const part = text.slice(start, end).toWellFormed()
  if (end >= text.length && !cut) return { text: part }
  const advice =
    end >= text.length
      ? `Only the first ${limits.httpBytes >> 20} MiB of a response are read.`
      : method === "GET"
        ? `Call again with #offset=${end} at the end of the URL to read on, or ask the server for less.`
        : `${text.length - end} characters are left out. Do not repeat the ${method} to see them.`
  return { text: `${part}\n${thereIsMore(advice)}`, partial: true }
}

function failureOf(error: unknown, { url, method }: Hop, deadline: AbortSignal): ToolFailure {
  if (error instanceof ToolFailure) return error
  if (error instanceof PrivateAddress)
    return refusal(`Refused: ${url.hostname} is a private address, which a wildcard does not reach.`, true)
  const { code, syscall }: Partial<NodeJS.ErrnoException> = Object(error)
  const why = deadline.aborted ? `no whole answer came in ${limits.httpSecs} seconds` : (code ?? errorMessage(error))
  const wasSent = code !== "ECONNREFUSED" && syscall !== "getaddrinfo"
  const caution = wasSent && method !== "GET" ? " It may have taken effect: check before you repeat it." : ""
  return refusal(`The ${method} to ${url.host} failed: ${why}.${caution}`)
}
