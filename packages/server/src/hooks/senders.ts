// What `verify` chooses: how each kind of sender proves itself, tells its deliveries apart, and wants to be answered.
import { createHmac, hash, randomUUID, timingSafeEqual } from "node:crypto"
import type { Problem } from "@village/core/problems/problem"
import type { Environment } from "@village/core/world/environment"
import type { Hook } from "@village/core/world/triggers"
import type { Headers } from "effect/http/Headers"
import * as Result from "effect/Result"
import { secretIn, signatureOf, signingKeyIn } from "../signatures/standard-webhooks.ts"
import { textAt } from "./payload.ts"

/** One HTTP call to a hook. */
export interface Delivery {
  readonly headers: Headers
  /** As it came, since that is what was signed. */
  readonly body: Uint8Array
}

interface Sender {
  /** The header that has its proof. */
  readonly header: string
  /** The header that has the time of signing, if that is signed. */
  readonly timeHeader?: string
  readonly keyIn: (env: Environment, name: string) => Result.Result<Buffer, Problem>
  readonly isProof: (proof: string, key: Buffer, delivery: Delivery) => boolean
  /** What stays the same when a delivery is sent again, and cannot be changed without the secret. */
  readonly identity: (delivery: Delivery, payload: unknown) => string | Uint8Array
  /** For a delivery that is to start no request, such as a test of the address: the body to answer with. */
  readonly shortAnswer?: (delivery: Delivery, payload: unknown) => object | undefined
}

const digest = (text: string | Uint8Array): Buffer => hash("sha256", text, "buffer")

/** Takes as long however much of `given` is right. */
const matches = (given: string, expected: string | Uint8Array): boolean =>
  timingSafeEqual(digest(given), digest(expected))

const hexMac = (key: Buffer, prefix: string, body: Uint8Array): string =>
  createHmac("sha256", key).update(prefix).update(body).digest("hex")

const textKeyIn: Sender["keyIn"] = (env, name) => Result.map(secretIn(env, name), (secret) => Buffer.from(secret))

const github: Sender = {
  header: "x-hub-signature-256",
  keyIn: textKeyIn,
  isProof: (proof, key, { body }) => matches(proof, `sha256=${hexMac(key, "", body)}`),
  // GitHub signs the body alone, so whoever has seen a delivery could send it under another `X-GitHub-Delivery`.
  identity: ({ body }) => body,
  shortAnswer: ({ headers }, payload) =>
    headers["x-github-event"] === "ping" || (textAt(payload, "zen") && textAt(payload, "hook_id")) ? {} : undefined,
}

/** An app hears its own messages too, and would answer its answers for ever. */
const isFromOwnBot = (payload: unknown): boolean =>
  textAt(payload, "authorizations.0.is_bot") === "true" &&
  textAt(payload, "event.type") === "message" &&
  textAt(payload, "event.user") === textAt(payload, "authorizations.0.user_id")

const slack: Sender = {
  header: "x-slack-signature",
  timeHeader: "x-slack-request-timestamp",
  keyIn: textKeyIn,
  isProof: (proof, key, { headers, body }) =>
    matches(proof, `v0=${hexMac(key, `v0:${headers["x-slack-request-timestamp"]}:`, body)}`),
  // A slash command or a click has no `event_id`, but has a `trigger_id` that no other body has.
  identity: ({ body }, payload) => textAt(payload, "event_id") || body,
  shortAnswer(_, payload) {
    const type = textAt(payload, "type")
    if (type === "url_verification") return { challenge: textAt(payload, "challenge") }
    return type === "app_rate_limited" || textAt(payload, "ssl_check") || isFromOwnBot(payload) ? {} : undefined
  },
}

const standard: Sender = {
  header: "webhook-signature",
  timeHeader: "webhook-timestamp",
  keyIn: signingKeyIn,
  isProof(proof, key, { headers: { "webhook-id": id, "webhook-timestamp": timestamp = "" }, body }) {
    if (!id) return false
    const expected = signatureOf(key, id, timestamp, body)
    // While a secret is being replaced, a sender signs with the old one and the new.
    return proof.split(" ").some((signature) => matches(signature, expected))
  },
  identity: ({ headers }) => headers["webhook-id"] ?? "",
}

const token: Sender = {
  header: "authorization",
  keyIn: textKeyIn,
  isProof: (proof, key) => matches(/^Bearer +(.+)/i.exec(proof)?.[1] ?? "", key),
  // The same body may well be a new event, such as a second alarm.
  identity: ({ headers }) => headers["idempotency-key"] || headers["webhook-id"] || randomUUID(),
}

export const SENDERS: Readonly<Record<Hook["verify"], Sender>> = { github, slack, standard, token }

/** Slack's docs and the libraries of Standard Webhooks both allow this much, either way. */
const TOLERANCE_SECS = 300

/** Why a delivery is not to be believed, if it is not. */
export function doubtAbout(sender: Sender, key: Buffer, delivery: Delivery, now: number): string | undefined {
  const { header, timeHeader } = sender
  if (!sender.isProof(delivery.headers[header] ?? "", key, delivery))
    return `the header \`${header}\` is missing, or was not made with this hook's secret`
  if (!timeHeader || Math.abs(Number(delivery.headers[timeHeader]) - now / 1000) <= TOLERANCE_SECS) return undefined
  return `the header \`${timeHeader}\` is not within ${TOLERANCE_SECS / 60} minutes of the daemon's clock`
}
