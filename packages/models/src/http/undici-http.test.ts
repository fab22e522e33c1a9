import dns from "node:dns"
import { createServer } from "node:http"
import { Readable } from "node:stream"
import * as Effect from "effect/Effect"
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from "vitest"
import { forTest } from "../../../../tests/support/chat-host.ts"
import { listen } from "../../../../tests/support/loopback.ts"
import { proxyAgent } from "./proxy-agent.ts"
import { undiciHttp } from "./undici-http.ts"

beforeEach(() => {
  for (const name of ["http_proxy", "https_proxy", "no_proxy"]) {
    vi.stubEnv(name, undefined).stubEnv(name.toUpperCase(), undefined)
  }
  // Every name leads to the test's own servers, so that `models.test` can play a remote host.
  const { lookup } = dns
  vi.spyOn(dns, "lookup").mockImplementation((_, ...rest) => lookup("127.0.0.1", ...rest))
})
afterEach(() => void vi.useRealTimers().unstubAllEnvs().restoreAllMocks())

const serve = (name) => listen(createServer((request, response) => response.end(`${name} got ${request.url}`)))
const postWith = (http, url) => http.post({ url: new URL(url), headers: {}, body: "{}" })

/** The body of the answer, or the code of the failure. */
async function post(url) {
  const outcome = Effect.match(postWith(await forTest(undiciHttp), url), {
    onSuccess: ({ text }) => text,
    onFailure: ({ code }) => code,
  })
  return Effect.runPromise(outcome)
}

test.each([
  ["HTTP_PROXY", "http://"],
  ["http_proxy", ""],
])("a remote server is reached through %s=%shost:port", async (variable, scheme) => {
  vi.stubEnv(variable, `${scheme}127.0.0.1:${await serve("proxy")}`)
  const url = `http://models.test:${await serve("server")}/v1`
  expect(await post(url)).toBe(`proxy got ${url}`)
})

test("an https server is reached through a tunnel at HTTPS_PROXY", async () => {
  const tunnels = []
  const proxy = createServer().on("connect", ({ url }, socket) => {
    tunnels.push(url)
    socket.end("HTTP/1.1 403 Forbidden\r\n\r\n")
  })
  vi.stubEnv("HTTPS_PROXY", `http://127.0.0.1:${await listen(proxy)}`)
  const host = `models.test:${await serve("server")}`
  await post(`https://${host}/v1`)
  expect(tunnels).toEqual([host])
})

test.each(["http", "https"])("a proxy that wants a login for %s is heard to say so", async (scheme) => {
  const proxy = createServer((_, response) => response.writeHead(407).end())
  proxy.on("connect", (_, socket) => socket.end("HTTP/1.1 407 Proxy Authentication Required\r\n\r\n"))
  vi.stubEnv(`${scheme}_proxy`, `http://127.0.0.1:${await listen(proxy)}`)
  const answer = postWith(await forTest(undiciHttp), `${scheme}://models.test/v1`)
  expect(await Effect.runPromise(answer)).toMatchObject({ status: 407 })
})

test("the limits of an agent, such as its deadlines, hold through a plain proxy", async () => {
  vi.stubEnv("HTTP_PROXY", `http://127.0.0.1:${await serve("proxy")}`)
  const agent = proxyAgent({ maxHeaderSize: 1 })
  onTestFinished(() => agent.destroy())
  const asked = agent.request({ origin: "http://models.test", path: "/", method: "GET" })
  await expect(asked).rejects.toMatchObject({ code: "UND_ERR_HEADERS_OVERFLOW" })
})

test("a server in NO_PROXY is reached directly", async () => {
  vi.stubEnv("HTTP_PROXY", `http://127.0.0.1:${await serve("proxy")}`).stubEnv("NO_PROXY", "models.test")
  expect(await post(`http://models.test:${await serve("server")}/v1`)).toBe("server got /v1")
})

test.each(["127.0.0.1", "localhost"])("a server at %s is reached directly, with no NO_PROXY", async (host) => {
  vi.stubEnv("HTTP_PROXY", `http://127.0.0.1:${await serve("proxy")}`)
  expect(await post(`http://${host}:${await serve("server")}/v1`)).toBe("server got /v1")
})

test("a proxy variable that is no URL stops only the requests that need the proxy", async () => {
  vi.stubEnv("HTTP_PROXY", "http://not a url")
  const port = await serve("server")
  expect(await post(`http://models.test:${port}/v1`)).toBe("INVALID_PROXY_URL")
  expect(await post(`http://127.0.0.1:${port}/v1`)).toBe("server got /v1")
})

test("connections are used again", async () => {
  let connections = 0
  const port = await listen(createServer((_, response) => response.end()).on("connection", () => connections++))
  const http = await forTest(undiciHttp)
  await Effect.runPromise(Effect.replicateEffect(postWith(http, `http://127.0.0.1:${port}`), 20))
  expect(connections).toBeLessThanOrEqual(2)
})

test.each(["its head", "its end"])("a server that withholds %s is hung up on at the deadline", async (withheld) => {
  const [stalled, hungUp] = [Promise.withResolvers(), Promise.withResolvers()]
  const server = createServer((_, response) => {
    response.on("close", hungUp.resolve)
    if (withheld === "its head") stalled.resolve()
    else response.write("part")
  })
  const request = { url: new URL(`http://127.0.0.1:${await listen(server)}`), headers: {}, body: "{}" }
  const http = await forTest(undiciHttp)
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] })
  const failure = Effect.runPromise(Effect.flip(http.post({ ...request, stream: () => stalled.resolve }, 5000)))
  await stalled.promise
  vi.advanceTimersByTime(5000)
  expect(await failure).toMatchObject({ code: "TIMEOUT", answered: withheld === "its end" })
  await hungUp.promise
})

test("a response that keeps arriving outlasts the deadline, which times each silence", async () => {
  const asked = Promise.withResolvers()
  const server = createServer((_, response) => asked.resolve(response))
  const request = { url: new URL(`http://127.0.0.1:${await listen(server)}`), headers: {}, body: "{}" }
  const http = await forTest(undiciHttp)
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] })
  let heard
  const posted = Effect.runPromise(http.post({ ...request, stream: () => () => heard.resolve() }, 5000))
  const response = await asked.promise
  for (let piece = 0; piece < 3; piece++) {
    vi.advanceTimersByTime(4000)
    heard = Promise.withResolvers()
    response.write("part")
    await Promise.race([heard.promise, posted])
  }
  response.end()
  expect((await posted).status).toBe(200)
})

test("a deadline too far off for a timer is no deadline", async () => {
  const request = { url: new URL(`http://127.0.0.1:${await serve("server")}`), headers: {}, body: "{}" }
  const http = await forTest(undiciHttp)
  const timers = vi.spyOn(globalThis, "setTimeout")
  expect(await Effect.runPromise(http.post(request, 2 ** 40))).toMatchObject({ status: 200 })
  expect(timers).not.toHaveBeenCalledWith(expect.anything(), 2 ** 40)
})

test("a response that never ends is refused at the size limit", async () => {
  const mebibyte = Buffer.alloc(2 ** 20)
  const endless = () =>
    new Readable({
      read() {
        this.push(mebibyte)
      },
    })
  const port = await listen(createServer((_, response) => endless().pipe(response)))
  expect(await post(`http://127.0.0.1:${port}`)).toBe("RESPONSE_TOO_LARGE")
})
