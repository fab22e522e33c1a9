import { hash, randomBytes, timingSafeEqual } from "node:crypto"
import * as fs from "node:fs"
import * as path from "node:path"
import { fileProblem } from "@village/core/problems/file-problem"
import { type Invalid, invalid } from "@village/core/problems/problem"
import { startAging } from "@village/core/time/uptime"
import { type Environment, variable } from "@village/core/world/environment"
import { OWNER_TOKEN_ENV } from "@village/core/world/tokens"
import { dataFolderOf } from "@village/store/files/data-folder"
import { readText } from "@village/workspace/text-file"
import * as Effect from "effect/Effect"

export interface Token {
  readonly secret: string
  /** Where the person finds it. */
  readonly source: string
}

/** Stands in for the token for a while, in this process alone, and so can be written where the token must not. */
export interface Pass {
  readonly secret: string
  readonly ageMs: () => number
}

const PASS_MS = 3_600_000

const newSecret = (): string => randomBytes(32).toString("base64url")

/** By its prefix the console can tell a pass that is over from a wrong token, even after a restart. */
const PASS_PREFIX = "pass_"

export const newPass = (): Pass => ({ secret: PASS_PREFIX + newSecret(), ageMs: startAging() })
export const isPass = (credential: string): boolean => credential.startsWith(PASS_PREFIX)

const TOKEN_FILE = ".village/token"

/** `VILLAGE_TOKEN`, or else the one that the workspace keeps, which is made on first use. */
export const loadToken = Effect.fnUntraced(function* (dir: string, env: Environment): Effect.fn.Return<Token, Invalid> {
  const given = variable(env, OWNER_TOKEN_ENV)
  if (given) return { secret: given, source: OWNER_TOKEN_ENV }
  const file = path.join(dataFolderOf(dir), "token")
  if (!fs.existsSync(file))
    yield* Effect.try({ try: () => create(file), catch: (cause) => fileProblem(TOKEN_FILE, "written", cause) })
  const secret = (yield* readText(file, TOKEN_FILE)).trim()
  if (!secret) return yield* invalid(`${TOKEN_FILE} is empty`, "Delete it, and a new token will be made.")
  return { secret, source: TOKEN_FILE }
})

/** A hard link is made atomically and never overwrites, so daemons that start together agree on the token. */
function create(file: string): void {
  const draft = `${file}.${randomBytes(6).toString("hex")}`
  fs.writeFileSync(draft, `${newSecret()}\n`, { mode: 0o600, flush: true })
  try {
    fs.linkSync(draft, file)
  } catch (error) {
    if (!fs.existsSync(file)) throw error
  } finally {
    fs.rmSync(draft)
  }
}

const digest = (text: string): Buffer => hash("sha256", text, "buffer")

/** Makes the check of a credential: the token, or a pass that has not expired. */
export function tokenChecker(token: Token, pass: Pass | undefined): (credential: string) => boolean {
  const valid = [{ ...token, ageMs: () => 0 }, ...(pass ? [pass] : [])].map(({ secret, ageMs }) => ({
    expected: digest(secret),
    ageMs,
  }))
  return (credential) => {
    const given = digest(credential)
    return valid.some(({ expected, ageMs }) => timingSafeEqual(given, expected) && ageMs() < PASS_MS)
  }
}
