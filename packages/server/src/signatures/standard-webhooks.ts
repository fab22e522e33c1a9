// The signatures of Standard Webhooks (standardwebhooks.com), which hooks verify and notices carry.
import { createHmac } from "node:crypto"
import type { Problem } from "@village/core/problems/problem"
import { type Environment, variable } from "@village/core/world/environment"
import * as Result from "effect/Result"

const SECRET = /^(?:whsec_)?([A-Za-z0-9+/]{2,}={0,2})$/

export const secretIn = (env: Environment, name: string): Result.Result<string, Problem> =>
  Result.fromNullishOr(variable(env, name), () => ({
    message: `${name} is not set`,
    fix: `set it, or put ${name}=… in the workspace's .env`,
  }))

/** The bytes of the secret in the variable `name`. */
export const signingKeyIn = (env: Environment, name: string): Result.Result<Buffer, Problem> =>
  Result.flatMap(secretIn(env, name), (secret) => {
    const base64 = SECRET.exec(secret)?.[1]
    if (base64) return Result.succeed(Buffer.from(base64, "base64"))
    const fix = 'it must be whsec_ and then base64, as `echo "whsec_$(openssl rand -base64 32)"` prints'
    return Result.fail({ message: `${name} holds no Standard Webhooks secret`, fix })
  })

/** One entry of the header `webhook-signature`. */
export const signatureOf = (key: Buffer, id: string, timestamp: string, body: string | Uint8Array): string =>
  `v1,${createHmac("sha256", key).update(`${id}.${timestamp}.`).update(body).digest("base64")}`
