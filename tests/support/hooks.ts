// Stand-ins for the services that send hooks, and for a receiver of notices.
import { createHmac } from "node:crypto"
import { createServer, type ServerResponse } from "node:http"
import { text } from "node:stream/consumers"
import { Webhook } from "standardwebhooks"
import type { Json } from "./json.ts"
import { listen } from "./loopback.ts"

export const SECRET = `whsec_${Buffer.from("thirty-two bytes that sign hooks").toString("base64")}`

type Headers = Record<string, string>

export interface Signed {
  readonly body: string
  readonly headers: Headers
}

interface Signing {
  readonly secret?: string
  readonly id?: string
  /** How long ago it was signed. */
  readonly ageSecs?: number
}

const hexMac = (secret: string, signed: string) => createHmac("sha256", secret).update(signed).digest("hex")

const HEADERS = {
  github: (body: string, { secret, id }: Required<Signing>): Headers => ({
    "x-github-event": "issues",
    "x-github-delivery": id,
    "x-hub-signature-256": `sha256=${hexMac(secret, body)}`,
  }),
  slack: (body: string, { secret }: Required<Signing>, time: number): Headers => ({
    "x-slack-request-timestamp": `${time}`,
    "x-slack-signature": `v0=${hexMac(secret, `v0:${time}:${body}`)}`,
  }),
  standard: (body: string, { secret, id }: Required<Signing>, time: number): Headers => ({
    "webhook-id": id,
    "webhook-timestamp": `${time}`,
    "webhook-signature": new Webhook(secret).sign(id, new Date(time * 1000), body),
  }),
  token: (_: string, { secret, id }: Required<Signing>): Headers => ({
    authorization: `Bearer ${secret}`,
    "idempotency-key": id,
  }),
}

/** A delivery as that kind of sender makes it. */
export function signed(verify: keyof typeof HEADERS, payload: object | string, options: Signing = {}): Signed {
  const isForm = payload instanceof URLSearchParams
  const body = isForm || typeof payload === "string" ? payload.toString() : JSON.stringify(payload, null, 1)
  const signing = { secret: SECRET, id: crypto.randomUUID(), ageSecs: 0, ...options }
  const time = Math.floor(Date.now() / 1000) - signing.ageSecs
  const type = isForm ? "application/x-www-form-urlencoded" : "application/json"
  return { body, headers: { "content-type": type, ...HEADERS[verify](body, signing, time) } }
}

export async function deliver(
  { url }: { readonly url: string },
  hook: string,
  { body, headers }: Signed,
  more: Headers = {},
): Promise<{ status: number; body: Json }> {
  const response = await fetch(`${url}/hooks/${hook}`, { method: "POST", body, headers: { ...headers, ...more } })
  const answer = await response.text()
  return { status: response.status, body: answer && JSON.parse(answer) }
}

export interface Received {
  readonly id: string
  readonly type: string
  readonly timestamp: string
  readonly data: Json
}

/** Takes only what the real verifier passes. `answer` gives a status, or nothing if it sees to the response itself. */
export async function startReceiver(answer: (notice: Received, response: ServerResponse) => number | void = () => 204) {
  const notices: Array<Received> = []
  const server = createServer(async (request, response) => {
    const body = await text(request).catch(() => undefined)
    if (body === undefined) return
    const payload = new Webhook(SECRET).verify(body, request.headers as Headers) as Omit<Received, "id">
    const notice = { id: String(request.headers["webhook-id"]), ...payload }
    notices.push(notice)
    const status = answer(notice, response)
    if (status) response.writeHead(status).end()
  })
  const entry = { url: `http://127.0.0.1:${await listen(server)}/notices`, secretEnv: "HOOK_SECRET" }
  return { entry, notices }
}
