// Starts `village serve` in a scratch village, and calls it as a client would.
import { EventSourceParserStream } from "eventsource-parser/stream"
import { type Launch, type Running, until } from "./command.ts"
import type { Json } from "./json.ts"
import type { TestVillage } from "./village.ts"

export const TOKEN = "daemon-token"

type Headers = Record<string, string>

export interface TestClient {
  /** With the token. A call that has a body is a POST. */
  readonly fetch: (route: string, body?: unknown, init?: { headers?: Headers } & RequestInit) => Promise<Response>
  readonly call: (route: string, body?: unknown, headers?: Headers) => Promise<{ status: number; body: Json }>
  /** Sends a request, and gives its result. */
  readonly ask: (message: string, more?: object) => Promise<Json>
  /** Sends a request, and gives its id. */
  readonly submit: (message: string, more?: object) => Promise<string>
  /** Waits for a request to end, and gives its result. */
  readonly ended: (request: string) => Promise<Json>
  /** A request's server-sent events, as they come. */
  readonly events: (request: string, headers?: Headers) => AsyncGenerator<{ id?: string; data: Json }>
}

/** Its own calls have the owner's token. */
export interface TestDaemon extends Running, TestClient {
  readonly url: string
  readonly as: (token: string) => TestClient
}

export async function serve(village: TestVillage, args: Array<string> = [], launch?: Launch): Promise<TestDaemon> {
  const running = village.start(["serve", "--port", "0", ...args], { env: { VILLAGE_TOKEN: TOKEN, ...launch?.env } })
  const listening = () => /Listening on (\S+),/.exec(running.output.stderr)?.[1]
  await until(() => listening() ?? running.child.exitCode !== null)
  const url = listening()
  if (!url) throw new Error(`the daemon did not start:\n${running.output.stderr}`)
  return { ...running, ...clientOf(url, TOKEN), url, as: (token) => clientOf(url, token) }
}

const HOUR_ON_SIGNAL = `process.on("SIGUSR2", () => { const { now } = Date; Date.now = () => now() + 3_600_000 })`

/** The variables for a daemon whose clock `letAnHourPass` can put forward. */
export const AGEING = { NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(HOUR_ON_SIGNAL)}` }
export const letAnHourPass = ({ child }: Running): boolean => child.kill("SIGUSR2")

function clientOf(url: string, token: string): TestClient {
  const send: TestClient["fetch"] = (route, body, init) =>
    fetch(url + route, {
      ...(body !== undefined && { method: "POST", body: JSON.stringify(body) }),
      ...init,
      headers: { authorization: `Bearer ${token}`, "content-type": "application/json", ...(init?.headers as Headers) },
    })
  const call: TestClient["call"] = async (route, body, headers) => {
    const response = await send(route, body, { headers })
    return { status: response.status, body: await response.json() }
  }

  return {
    fetch: send,
    call,
    ask: async (message, more) => (await call("/v1/requests", { message, wait: true, ...more })).body,
    submit: async (message, more) => (await call("/v1/requests", { message, ...more })).body.request,
    ended: (request) =>
      until(async () => {
        const { body } = await call(`/v1/requests/${request}`)
        return body.status !== "running" && body
      }),
    async *events(request, headers) {
      const { body } = await send(`/v1/requests/${request}/events`, undefined, { headers })
      const parsed = body!.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream())
      for await (const { id, data } of parsed) yield { id, data: JSON.parse(data) }
    },
  }
}
