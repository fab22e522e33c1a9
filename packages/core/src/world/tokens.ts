// The tokens of callers and people, as world.json names them and the environment gives them.
import type { Problem } from "../problems/problem.ts"
import { type Environment, variable } from "./environment.ts"
import type { World } from "./world.ts"

export const OWNER_TOKEN_ENV = "VILLAGE_TOKEN"
const SHORTEST_TOKEN = 16
const MAKE_ONE = "`openssl rand -hex 32` makes one."

export interface NamedToken {
  readonly kind: "caller" | "person"
  readonly id: string
  readonly tokenEnv: string
}

export const namedTokens = ({ callers, people }: World): Array<NamedToken> => [
  ...callers.map(({ id, tokenEnv }): NamedToken => ({ kind: "caller", id, tokenEnv })),
  ...people.flatMap(({ id, tokenEnv }): Array<NamedToken> => (tokenEnv ? [{ kind: "person", id, tokenEnv }] : [])),
]

export interface Tokens {
  /** Those that let their holders in, by secret. */
  readonly valid: ReadonlyMap<string, NamedToken>
  /** Those that could be guessed, or would not say who is calling. */
  readonly problems: ReadonlyArray<Problem>
  /** Those that are not set. */
  readonly warnings: ReadonlyArray<Problem>
}

const describe = ({ kind, id, tokenEnv }: NamedToken): string => `the token of the ${kind} \`${id}\` (${tokenEnv})`

/** Why a secret that these hold cannot be used, if it cannot. */
function faultOf(secret: string, holders: ReadonlyArray<NamedToken>, owners: string | undefined): Problem | undefined {
  const all = [...holders.map(describe), ...(secret === owners ? ["the daemon's own token"] : [])]
  if (all.length > 1) return { message: `${all.join(" and ")} are the same`, fix: `Give each its own. ${MAKE_ONE}` }
  if (secret.length >= SHORTEST_TOKEN) return undefined
  return { message: `${all[0]} is under ${SHORTEST_TOKEN} characters`, fix: `Use a longer one. ${MAKE_ONE}` }
}

/** `owners` is the token that can do everything. */
export function readTokens(world: World, env: Environment, owners = variable(env, OWNER_TOKEN_ENV)): Tokens {
  const valid = new Map<string, NamedToken>()
  const refused: Array<Problem> = []
  const unset: Array<Problem> = []
  for (const [secret, holders] of Map.groupBy(namedTokens(world), ({ tokenEnv }) => variable(env, tokenEnv))) {
    if (secret === undefined) {
      const fix = `Set it in .env or the environment. ${MAKE_ONE}`
      unset.push(...holders.map((holder) => ({ message: `${describe(holder)} is not set`, fix })))
      continue
    }
    const fault = faultOf(secret, holders, owners)
    if (fault) refused.push(fault)
    else valid.set(secret, holders[0]!)
  }
  return { valid, problems: refused, warnings: unset }
}

/** The variables that let their holder call the daemon, or sign as it. */
export const secretVariables = (world: World): Array<string> => [
  OWNER_TOKEN_ENV,
  ...namedTokens(world).map(({ tokenEnv }) => tokenEnv),
  ...world.notify.map(({ secretEnv }) => secretEnv),
]
