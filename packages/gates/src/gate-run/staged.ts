// A copy of what git would commit, for checks to run in. The user's own tree and index are only read.
import * as fs from "node:fs"
import { tmpdir } from "node:os"
import path from "node:path"
import { errorMessage } from "@village/core/problems/error-message"
import { type Invalid, invalid } from "@village/core/problems/problem"
import { entryAt, realPath } from "@village/sandbox/fence/disk"
import { gitDirsOf, workTreeOf } from "@village/sandbox/fence/repositories"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { git, gitList } from "./git.ts"

/** These were made from the unstaged files, and a check has to be able to write its own. */
const LEFT_OUT =
  /^(?:target|dist|build|out|coverage|__pycache__|\.(?:\w+_cache|cache|next|nyc_output|turbo|vite.*|village))$/

/** These hold links to the repository's own packages, which must lead to the staged ones. */
const HOLDS_PACKAGES = /\/node_modules(?:\/(?:@[^/]+|\.bin))?$/

const COPIED_BYTES = 1 << 20

/** Makes an ignored file or folder usable in the copy. A small file is copied, since a check may write it again. */
function lend(from: string, to: string): void {
  const entry = entryAt(from)
  if (!entry || entryAt(to)) return
  fs.mkdirSync(path.dirname(to), { recursive: true })
  if (entry.isSymbolicLink()) fs.symlinkSync(fs.readlinkSync(from, "utf8"), to)
  else if (entry.isFile() && entry.size <= COPIED_BYTES) fs.copyFileSync(from, to)
  else if (entry.isDirectory() && HOLDS_PACKAGES.test(from)) {
    for (const name of fs.readdirSync(from))
      if (!(name.startsWith(".") && LEFT_OUT.test(name))) lend(path.join(from, name), path.join(to, name))
  } else fs.symlinkSync(from, to)
}

const isOutput = (name: string): boolean =>
  name
    .split("/")
    .slice(0, -1)
    .some((folder) => LEFT_OUT.test(folder))

const repositoryOf = (workDir: string): Effect.Effect<string, Invalid> =>
  Effect.suspend(() => {
    const top = workTreeOf(realPath(workDir))
    return top ? Effect.succeed(top) : Effect.fail(invalid(`--staged: ${workDir} is not in a git repository`))
  })

export interface StagedCopy {
  readonly top: string
  /** The work folder's place in it. */
  readonly workDir: string
}

/** It lasts as long as the scope. */
export const stagedCopy = Effect.fnUntraced(function* (
  workDir: string,
): Effect.fn.Return<StagedCopy, Invalid, Scope.Scope> {
  const top = yield* repositoryOf(workDir)
  const copy = yield* Effect.acquireRelease(
    Effect.sync(() => realPath(fs.mkdtempSync(path.join(tmpdir(), "village-staged-")))),
    (folder) => Effect.sync(() => fs.rmSync(folder, { recursive: true, force: true })),
  )
  const entries = yield* gitList(top, "ls-files", "-z", "--stage")
  if (entries.some((entry) => !/^\S+ \S+ 0\t/.test(entry)))
    return yield* invalid(`--staged: ${top} has unmerged files, so git would commit nothing`, "Resolve them first.")
  yield* git(top, "checkout-index", "--all", `--prefix=${copy}/`)
  // After `git add --intent-to-add` a file is in the index, and is still not committed.
  const intended = yield* gitList(top, "diff-files", "-z", "--name-only", "--diff-filter=A")
  const submodules = entries.flatMap((entry) => /^160000 \S+ 0\t(.+)/s.exec(entry)?.[1] ?? [])
  const ignored = yield* gitList(top, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")

  const inCopy = path.join(copy, path.relative(top, realPath(workDir)))
  yield* Effect.try({
    try() {
      for (const name of [...intended, ...submodules])
        fs.rmSync(path.join(copy, name), { recursive: true, force: true })
      // Git also names a folder that holds nothing but ignored files, and then those. They go one by one.
      const innermost = ignored.filter((name, index) => !(name.endsWith("/") && ignored[index + 1]?.startsWith(name)))
      for (const name of [...submodules, ...innermost.filter((each) => !isOutput(each))])
        lend(path.resolve(top, name), path.resolve(copy, name))
      fs.writeFileSync(path.join(copy, ".git"), `gitdir: ${gitDirsOf(top).at(-1)}\n`)
      fs.mkdirSync(inCopy, { recursive: true })
    },
    catch: (error) => invalid(`--staged: cannot copy what is staged: ${errorMessage(error)}`),
  })
  return { top: copy, workDir: inCopy }
})
