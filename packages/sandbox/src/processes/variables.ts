// A program starts with the variables named here and no others, so a key reaches it only if a person lists it.
import fs from "node:fs"
import path from "node:path"
import type { Workplace } from "@village/core/workspace/workspace"
import { variable } from "@village/core/world/environment"
import { HOOKS_PATH } from "@village/core/world/layout"
import { secretVariables } from "@village/core/world/tokens"
import * as Result from "effect/Result"

const ORDINARY = /^(PATH|HOME|USER|LOGNAME|SHELL|LANG|LANGUAGE|LC_[A-Z]+|TZ)$/
const TOOLCHAINS =
  /^((JAVA|CARGO|RUSTUP|VOLTA|PNPM)_HOME|(PYENV|RBENV|DOTNET)_ROOT|GOPATH|GOROOT|NVM_DIR|VIRTUAL_ENV|CONDA_PREFIX)$/
const NETWORK = /^((HTTPS?|ALL|NO)_PROXY|SSL_CERT_(FILE|DIR)|NODE_EXTRA_CA_CERTS|(CURL|REQUESTS)_CA_BUNDLE)$/i

export type Variables = Readonly<Record<string, string | undefined>>

export function inheritedVariables(network: boolean): Variables {
  const inherited = (name: string) => ORDINARY.test(name) || TOOLCHAINS.test(name) || (network && NETWORK.test(name))
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => inherited(name)))
}

/** hooks.json is not parsed, so that its secrets are known even while an edit has broken it. */
function hookSecrets(dir: string): Array<string> {
  const text = Result.try(() => fs.readFileSync(path.join(dir, HOOKS_PATH), "utf8"))
  return Array.from(Result.getOrElse(text, () => "").matchAll(/"secretEnv"\s*:\s*"(\w+)"/g), ([, name = ""]) => name)
}

/** The variables with which a program could call the daemon, or sign as it or as a hook's sender. */
export const daemonSecrets = ({ dir, world }: Workplace["workspace"]): Array<string> => [
  ...secretVariables(world),
  ...hookSecrets(dir),
]

/** Those of a servant's `env` that it is not given. With one of them it could approve its own commands, or pose as a caller. */
export function withheldVariables({ workspace, servant }: Pick<Workplace, "workspace" | "servant">): Array<string> {
  if (servant.env.length === 0) return []
  const secrets = daemonSecrets(workspace)
  return servant.env.filter((name) => secrets.includes(name))
}

/** Those that a servant's `env` names, from our own or from the workspace's .env. */
export function listedVariables(workplace: Workplace): Variables {
  const { workspace, servant } = workplace
  const names = new Set(servant.env).difference(new Set(withheldVariables(workplace)))
  return Object.fromEntries(names.values().map((name) => [name, variable(workspace.env, name)]))
}

/** Takes the values that a program was given out of what it says of its failure. */
export function redact(text: string, given: Variables): string {
  const secrets = Object.values(given).flatMap((value) => value?.match(/\S{8,}/g) ?? [])
  return secrets.reduce((rest, secret) => rest.replaceAll(secret, "[hidden]"), text)
}
