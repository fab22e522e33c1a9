import { createServer } from "node:http"
import { text } from "node:stream/consumers"
import { gzipSync } from "node:zlib"
import { limits } from "@village/core/limits"
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import { expect, onTestFinished, test, vi } from "vitest"
import { listen } from "../../../../tests/support/loopback.ts"
import { servantContext } from "../../../../tests/support/servant-context.ts"
import { httpTool } from "./http-tool.ts"

const TOKEN = "s3cret_to/ken+1"
const headers = { Authorization: "Bearer ${CRM_TOKEN}" }

/** `answer` gives a status, headers and a body. `?to=` is a redirect. */
async function site(answer = (_request) => [200, {}, "ok"]) {
  const seen = []
  const port = await listen(
    createServer(async (request, response) => {
      const { method, url, headers: sent } = request
      seen.push({ method, url, sent, body: await text(request) })
      const query = new URL(url, "http://site").searchParams
      const redirect = query.has("to") && [Number(query.get("status") ?? 302), { location: query.get("to") }]
      const [status, head, body] = redirect || answer(request) || []
      if (status) response.writeHead(status, head).end(body)
    }),
  )
  return { seen, port, url: `http://127.0.0.1:${port}` }
}

/** Gives the result's text, after `FAILED` if it is a failure. */
function caller(...http) {
  const { context } = servantContext({ http }, { ".env": `CRM_TOKEN=${TOKEN}\nOPENAI_API_KEY=model-key` })
  const workspace = { ...context.workspace, world: { modelTemplates: [] }, models: new Map() }
  return (url, method?, body?) =>
    Result.getOrThrow(
      httpTool(context.servant.http).prepare({ url, method: method ?? null, body }, { ...context, workspace }),
    ).run.pipe(
      Effect.match({ onSuccess: (output) => output.text, onFailure: ({ message }) => `FAILED ${message}` }),
      Effect.runPromise,
    )
}

test("a call is a GET with its entry's headers, and any other method has to be listed", async () => {
  const { url, seen } = await site()
  const call = caller({ url: `${url}/api/*`, headers }, { url: `${url}/notes`, methods: ["POST"] })
  expect(await call(`${url}/api/1`)).toBe("HTTP 200 OK\n\nok")
  expect(await call(`${url}/api/1`, "DELETE")).toMatch(/^FAILED Refused: DELETE/)
  await call(`${url}/notes`, "POST", { a: 1 })
  expect(seen.map(({ method, sent, body }) => [method, sent.authorization, sent["content-type"], body])).toEqual([
    ["GET", `Bearer ${TOKEN}`, undefined, ""],
    ["POST", undefined, "application/json", '{"a":1}'],
  ])
})

test("each redirect is held to the list, and gets only its own entry's headers", async () => {
  const [crm, files] = [await site(), await site()]
  const call = caller({ url: `${crm.url}/api/*`, headers }, { url: `${files.url}/public/*` })
  expect(await call(`${crm.url}/api/?to=${files.url}/public/a`)).toMatch(/HTTP 200 OK\n\nok$/)
  for (const to of [`${files.url}/private`, "/admin"])
    expect(await call(`${crm.url}/api/?to=${to}`)).toMatch(/^FAILED HTTP 302.*\nRefused: GET/)
  expect(files.seen.map(({ url, sent }) => [url, sent.authorization])).toEqual([["/public/a", undefined]])
  expect(crm.seen).toHaveLength(3)
})

test("a POST that is redirected is not made again, and redirects have an end", async () => {
  const { url, seen } = await site(() => [302, { location: "/again" }])
  const call = caller({ url: `${url}/*`, methods: ["GET", "POST"] })
  expect(await call(`${url}/a`, "POST", "x")).toMatch(/^FAILED HTTP 302 Found: the POST[^]*Stopped after 10 redirects/)
  expect(seen.map(({ method }) => method).join(" ")).toBe(`POST${" GET".repeat(limits.httpRedirects)}`)
})

test("a wildcard host reaches no private address, by number, by name or by redirect", async () => {
  const [named, inner] = [await site(), await site()]
  const call = caller({ url: "http://*/*" }, { url: `${named.url}/*` })
  const urls = ["127.0.0.1", "2130706433", "[::ffff:127.0.0.1]", "localhost"].map(
    (host) => `http://${host}:${inner.port}/`,
  )
  for (const url of [...urls, `${named.url}/?to=${urls.at(-1)}`])
    expect(await call(url)).toMatch(/^FAILED [^]*is a private address/)
  expect([named.seen.length, inner.seen.length]).toEqual([1, 0])
})

test.each([
  ["text", (sent) => [401, {}, `bad key ${sent}`]],
  ["JSON", (sent) => [200, {}, JSON.stringify({ key: sent.slice(7) }).replaceAll("/", "\\/")]],
  ["HTML", (sent) => [200, { "content-type": "text/html" }, `<p>${sent.slice(7).replace("+", "&#43;")}</p>`]],
  ["a redirect", (sent) => [302, { location: `/login?key=${encodeURIComponent(sent.slice(7))}` }]],
  ["the end of a part", (sent) => [200, {}, "x".repeat(limits.toolResultChars - 8) + sent.slice(7)]],
])("a header that is quoted back in %s is hidden", async (_, echo) => {
  const { url } = await site((request) => echo(request.headers.authorization))
  const result = await caller({ url: `${url}/api/*`, headers })(`${url}/api/1`)
  expect(result).toContain("[hidden]")
  expect(result).not.toContain("s3cret")
})

test("nothing is sent with a variable that is unset, or with a model's key", async () => {
  const { url, seen } = await site()
  const using = (name) => caller({ url: `${url}/*`, headers: { Key: `\${${name}}` } })(`${url}/`)
  expect(await using("UNSET_TOKEN")).toMatch(/^FAILED Not sent.*UNSET_TOKEN is not set/)
  expect(await using("OPENAI_API_KEY")).toMatch(/^FAILED Not sent.*goes only to its own service/)
  expect(seen).toEqual([])
})

test("HTML comes back as Markdown, in its own character set", async () => {
  const html = `<!DOCTYPE html><html><head><style>p{}</style></head><body><script>track()</script>
    <h1>Café</h1><p>See <a href="/b">this</a>.</p><ul><li>one</li></ul><img alt="Logo" src="data:image/png;base64,AAAA"></body></html>`
  const { url } = await site(() => [
    200,
    { "content-type": "text/html; charset=iso-8859-1" },
    Buffer.from(html, "latin1"),
  ])
  expect(await caller({ url: `${url}/*` })(url)).toBe(
    "HTTP 200 OK\n\n# Café\n\nSee [this](/b).\n\n- one\n\n![Logo](data:…)",
  )
})

test("a long response is read in parts, and no further than the limit however well it is compressed", async () => {
  const body = gzipSync("ab".repeat(limits.httpBytes))
  const { url } = await site(() => [200, { "content-type": "text/plain", "content-encoding": "gzip" }, body])
  const call = caller({ url: `${url}/*` })
  expect(await call(url)).toMatch(/ab\n\[There is more\. Call again with #offset=32000 /)
  expect(await call(`${url}#offset=${limits.httpBytes - 3}`)).toMatch(/\n\nbab\n\[There is more\. Only the first 8 MiB/)
})

test("a POST that is never answered is stopped, and the model is told that it may have been made", async () => {
  const deadline = new AbortController()
  const timeout = vi.spyOn(AbortSignal, "timeout").mockReturnValue(deadline.signal)
  onTestFinished(() => timeout.mockRestore())
  const { url } = await site(() => deadline.abort())
  expect(await caller({ url: `${url}/*`, methods: ["POST"] })(url, "POST")).toMatch(
    /^FAILED .*no whole answer came in 60 seconds\. It may have taken effect/,
  )
})
