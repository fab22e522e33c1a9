// The sandbox hides the home folder whole, since no list of its secrets is complete. These parts of it come back.
import path from "node:path"
import { entryAt } from "../fence/disk.ts"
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

const BESIDE_BIN = ["bin", "lib", "lib64", "libexec", "include", "pyvenv.cfg"]

const searchPath = (variables: Variables): ReadonlyArray<string> =>
  (variables.PATH ?? "").split(path.delimiter).filter((dir) => path.isAbsolute(dir))

/** Each file of that name on the search path, in order. */
export const installedAs = (name: string, variables: Variables): ReadonlyArray<string> =>
  name.includes("/")
    ? []
    : searchPath(variables)
        .map((dir) => path.join(dir, name))
        .filter(entryAt)

/** What the programs on the search path need to read in order to run. */
export function toolchainPaths(home: string, variables: Variables): ReadonlyArray<string> {
  const installation = (dir: string) => {
    if (dir.endsWith("/node_modules/.bin")) return [path.dirname(dir)]
    return path.basename(dir) === "bin" ? BESIDE_BIN.map((name) => path.join(dir, "..", name)) : [dir]
  }
  return [...IN_HOME.map((name) => path.join(home, name)), ...searchPath(variables).flatMap(installation)]
}
