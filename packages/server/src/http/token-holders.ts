// Who holds which token, as the workspace has it at this moment.
import { hash } from "node:crypto"
import * as path from "node:path"
import { formatProblem, Invalid } from "@village/core/problems/problem"
import type { Workspace } from "@village/core/workspace/workspace"
import { WORLD_PATH } from "@village/core/world/layout"
import { type NamedToken, readTokens } from "@village/core/world/tokens"
import { environmentNow } from "@village/workspace/environment"
import type { WorkspaceSource } from "@village/workspace/source"
import { readTextSync } from "@village/workspace/text-file"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import * as Semaphore from "effect/Semaphore"
import { type Pass, type Token, tokenChecker } from "./token.ts"

/** Whose token a call came with. The owner has the daemon's own, and may do everything. */
export type TokenHolder = { readonly kind: "owner" } | Pick<NamedToken, "kind" | "id">
export const TokenHolder = Context.Service<TokenHolder>("village/TokenHolder")

/** Undefined for a token that is nobody's. */
export type Identify = (credential: string) => Effect.Effect<TokenHolder | undefined>

const OWNER = Effect.succeed<TokenHolder>({ kind: "owner" })

/** Tokens are looked up by digest, so the time that it takes says nothing of them. */
const digest = (secret: string): string => hash("sha256", secret)

/** Saving a file empties it for a moment, so a token counts as gone only if it still is after this long. */
const SAVING_MS = 50

/**
 * Reads .env and world.json anew, since taking a token back must need no restart, and must work even if the edit leaves a
 * mistake behind and so is not taken. A file that cannot be read at all gives nothing.
 */
function tokensOnDisk({ dir, world }: Workspace, owners: string) {
  const { valid, problems, warnings } = readTokens(world, environmentNow(dir), owners)
  const worldText = Result.getOrUndefined(readTextSync(path.join(dir, WORLD_PATH))) ?? ""
  const holders = new Map<string, TokenHolder>()
  for (const [secret, { kind, id, tokenEnv }] of valid)
    if (worldText.includes(`"${tokenEnv}"`)) holders.set(digest(secret), { kind, id })
  return { holders, warnings: new Set([...problems, ...warnings].map(formatProblem)) }
}

/** A daemon does not start with a token that is refused. One that an edit brings lets nobody in, and is warned of. */
export const watchTokens = Effect.fnUntraced(function* (
  source: WorkspaceSource,
  token: Token,
  { pass, warn }: { readonly pass?: Pass | undefined; readonly warn: (message: string) => void },
): Effect.fn.Return<Identify, Invalid> {
  const { problems } = readTokens(source.first.world, source.first.env, token.secret)
  if (problems.length > 0) return yield* new Invalid({ problems })

  let known = { holders: new Map<string, TokenHolder>(), warnings: new Set<string>() }
  let edition: number | undefined
  const read = Effect.map(source.current, (workspace) => tokensOnDisk(workspace, token.secret))
  const refresh = Effect.gen(function* () {
    const seen = source.edition()
    if (seen === edition) return
    let next = yield* read
    if (known.holders.keys().some((key) => !next.holders.has(key))) next = yield* Effect.delay(read, SAVING_MS)
    for (const warning of next.warnings.difference(known.warnings)) warn(warning)
    known = next
    edition = seen
  }).pipe(Semaphore.makeUnsafe(1).withPermits(1))
  const current = source.current.pipe(
    Effect.andThen(refresh),
    Effect.map(() => known.holders),
  )
  yield* current

  const isOwners = tokenChecker(token, pass)
  return (credential) => (isOwners(credential) ? OWNER : Effect.map(current, (all) => all.get(digest(credential))))
})
