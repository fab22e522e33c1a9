// The sandbox hides the home folder whole, since no list of its secrets is complete. These parts of it come back.
import path from "node:path"
import { entryAt, isWithin } from "../fence/disk.ts"
import type { Variables } from "./variables.ts"

/** Where version managers keep compilers and packages. The files that hold their credentials lie outside these. */
const IN_HOME = [
  ".asdf",
  ".bun",
  ".cache/node/corepack",
  ".cargo/git",
  ".cargo/registry",
  ".local/share/fnm",
  ".local/share/mise",
  ".local/share/pipx",
  ".local/share/uv/python",
  ".local/share/uv/tools",
  ".m2/repository",
  ".nvm/versions",
  ".pyenv",
  ".rbenv",
  ".rustup",
  ".sdkman/candidates",
  ".tool-versions",
  ".volta",
  "go/pkg",
]

/** Variables that name a toolchain, or public certificates, wherever they are kept. */
const NAMED =
  /^(?:(?:JAVA|RUSTUP|VOLTA)_HOME|(?:PYENV|RBENV|DOTNET)_ROOT|GOROOT|VIRTUAL_ENV|CONDA_PREFIX|SSL_CERT_(?:FILE|DIR)|NODE_EXTRA_CA_CERTS|\w+_CA_BUNDLE)$/
/** The parts of a toolchain's folder that hold its packages, and not its credentials. */
const PACKAGES_IN: Readonly<Record<string, ReadonlyArray<string>>> = {
  CARGO_HOME: ["git", "registry"],
  GOPATH: ["pkg"],
}

const BESIDE_BIN = ["bin", "lib", "lib64", "libexec", "include", "pyvenv.cfg"]

export const searchPath = (variables: Variables): ReadonlyArray<string> =>
  (variables.PATH ?? "").split(path.delimiter).filter((dir) => path.isAbsolute(dir))

/** Each file of that name on the search path, in order. */
export const installedAs = (name: string, variables: Variables): ReadonlyArray<string> =>
  name.includes("/")
    ? []
    : searchPath(variables)
        .map((dir) => path.join(dir, name))
        .filter(entryAt)

/** A program for us to run. A copy that a servant could have written, under `writable` or in a package, is passed over. */
export const trustedCopyOf = (name: string, writable: ReadonlyArray<string>): string | undefined =>
  installedAs(name, process.env).find(
    (file) => !file.includes("/node_modules/") && !writable.some((dir) => isWithin(dir, file)),
  )

/** What the programs on the search path need to read in order to run. */
export function toolchainPaths(home: string, variables: Variables): ReadonlyArray<string> {
  const installation = (dir: string) => {
    if (dir.endsWith("/node_modules/.bin")) return [path.dirname(dir)]
    return path.basename(dir) === "bin" ? BESIDE_BIN.map((name) => path.join(dir, "..", name)) : [dir]
  }
  const named = Object.entries(variables).flatMap(([name, folder = ""]) => {
    if (!path.isAbsolute(folder)) return []
    return NAMED.test(name) ? [folder] : (PACKAGES_IN[name] ?? []).map((part) => path.join(folder, part))
  })
  return [...IN_HOME.map((name) => path.join(home, name)), ...named, ...searchPath(variables).flatMap(installation)]
}
