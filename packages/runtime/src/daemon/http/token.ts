import { hash, randomBytes, timingSafeEqual } from "node:crypto"
import * as fs from "node:fs"
import * as path from "node:path"
import { type Invalid, invalid } from "@village/core/problems/problem"
import { type Environment, variable } from "@village/core/world/environment"
import * as Effect from "effect/Effect"
import * as HttpApiMiddleware from "effect/http-api/HttpApiMiddleware"
import * as HttpApiSecurity from "effect/http-api/HttpApiSecurity"
import * as Layer from "effect/Layer"
import * as Redacted from "effect/Redacted"
import { dataFolderOf } from "../../journal/data-folder.ts"
import { fileProblem, readText } from "../../workspace/text-file.ts"
import { Refusal, responseTo } from "./refusal.ts"

export interface Token {
  readonly secret: string
  /** Where the person finds it. */
  readonly source: string
}

const KEPT = ".village/token"

/** `VILLAGE_TOKEN`, or else the one that the workspace keeps, which is made on first use. */
export const loadToken = Effect.fnUntraced(function* (dir: string, env: Environment): Effect.fn.Return<Token, Invalid> {
  const given = variable(env, "VILLAGE_TOKEN")
  if (given) return { secret: given, source: "VILLAGE_TOKEN" }
  const file = path.join(dataFolderOf(dir), "token")
  if (!fs.existsSync(file))
    yield* Effect.try({ try: () => create(file), catch: (cause) => fileProblem(KEPT, "written", cause) })
  const secret = (yield* readText(file, KEPT)).trim()
  if (!secret) return yield* invalid(`${KEPT} is empty`, "Delete it, and a new token will be made.")
  return { secret, source: KEPT }
})

/** A link appears whole and replaces nothing, so daemons that start together agree on the token. */
function create(file: string): void {
  const draft = `${file}.${randomBytes(6).toString("hex")}`
  fs.writeFileSync(draft, `${randomBytes(32).toString("base64url")}\n`, { mode: 0o600, flush: true })
  try {
    fs.linkSync(draft, file)
  } catch (error) {
    if (!fs.existsSync(file)) throw error
  } finally {
    fs.rmSync(draft)
  }
}

export class Bearer extends HttpApiMiddleware.Service<Bearer>()("village/Bearer", {
  security: { bearer: HttpApiSecurity.bearer },
}) {}

export function requireToken({ secret }: Token): Layer.Layer<Bearer> {
  const digest = (text: string): Buffer => hash("sha256", text, "buffer")
  const expected = digest(secret)
  const unauthorized = responseTo(
    new Refusal({
      status: 401,
      code: "invalid_api_key",
      message: `the token is missing or wrong. Send \`Authorization: Bearer TOKEN\`, from VILLAGE_TOKEN or ${KEPT}.`,
      headers: { "www-authenticate": "Bearer" },
    }),
  )
  return Layer.succeed(Bearer, {
    bearer: (handler, { credential }) =>
      timingSafeEqual(digest(Redacted.value(credential)), expected) ? handler : Effect.succeed(unauthorized),
  })
}
