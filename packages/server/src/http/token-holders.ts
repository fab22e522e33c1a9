// Who holds which token, as the workspace has it at this moment.
import { hash } from "node:crypto"
import { formatProblem, Invalid, type Problem } from "@village/core/problems/problem"
import type { Environment } from "@village/core/world/environment"
import { type NamedToken, readTokens } from "@village/core/world/tokens"
import { loadEnvironment } from "@village/workspace/environment"
import type { WorkspaceSource } from "@village/workspace/source"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import { type Pass, type Token, tokenChecker } from "./token.ts"

/** Whose token a call came with. The owner has the daemon's own, and may do everything. */
export type TokenHolder = { readonly kind: "owner" } | Pick<NamedToken, "kind" | "id">
export const TokenHolder = Context.Service<TokenHolder>("village/TokenHolder")

/** Undefined for a token that is nobody's. */
export type Identify = (credential: string) => Effect.Effect<TokenHolder | undefined>

const OWNER = Effect.succeed<TokenHolder>({ kind: "owner" })

/** Tokens are looked up by digest, so the time that it takes says nothing of them. */
const digest = (secret: string): string => hash("sha256", secret)

/** A daemon does not start with a token that is refused. One that an edit brings lets nobody in, and is warned of. */
export const watchTokens = Effect.fnUntraced(function* (
  source: WorkspaceSource,
  token: Token,
  { pass, warn }: { readonly pass?: Pass | undefined; readonly warn: (message: string) => void },
): Effect.fn.Return<Identify, Invalid> {
  const { problems: atStart } = readTokens(source.first.world, source.first.env, token.secret)
  if (atStart.length > 0) return yield* new Invalid({ problems: atStart })

  let warned = new Set<string>()
  function warnOnce(problems: ReadonlyArray<Problem>): void {
    const warnings = new Set(problems.map(formatProblem))
    for (const warning of warnings.difference(warned)) warn(warning)
    warned = warnings
  }

  let env: Environment = source.first.env
  let holders = new Map<string, TokenHolder>()
  let edition: number | undefined
  // Unlike a model's key, a token is read from .env again after each edit, so that taking one back needs no restart.
  const current = Effect.gen(function* () {
    const { dir, world } = yield* source.current
    const seen = source.edition()
    if (seen === edition) return holders
    const loaded = yield* Effect.result(loadEnvironment(dir))
    env = Result.getOrElse(loaded, () => env)
    const { valid, problems, warnings } = readTokens(world, env, token.secret)
    warnOnce([...(Result.isFailure(loaded) ? loaded.failure.problems : []), ...problems, ...warnings])
    holders = new Map(valid.entries().map(([secret, { kind, id }]) => [digest(secret), { kind, id }]))
    edition = seen
    return holders
  })
  yield* current

  const isOwners = tokenChecker(token, pass)
  return (credential) => (isOwners(credential) ? OWNER : Effect.map(current, (known) => known.get(digest(credential))))
})
