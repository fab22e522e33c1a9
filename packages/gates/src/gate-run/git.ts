// What git knows of a work folder. Nothing here writes to the repository.
import { readFileSync } from "node:fs"
import path from "node:path"
import { limits } from "@village/core/limits"
import { errorMessage } from "@village/core/problems/error-message"
import { type Invalid, invalid } from "@village/core/problems/problem"
import type { FileChange } from "@village/core/requests/file-change"
import { entryAt, realPath } from "@village/sandbox/fence/disk"
import { readGit } from "@village/sandbox/fence/git"
import { workTreeOf } from "@village/sandbox/fence/repositories"
import { inheritedVariables } from "@village/sandbox/processes/variables"
import { trustedCopyOf } from "@village/sandbox/processes/toolchains"
import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"

/** Runs git at the top of a work tree. In a hook, `GIT_INDEX_FILE` names the index that is being committed. */
export function git(workTree: string, ...args: ReadonlyArray<string>): Effect.Effect<string, Invalid> {
  const program = trustedCopyOf("git", [workTree])
  if (!program) return Effect.fail(invalid("git was not found", "Install it."))
  const variables = { ...inheritedVariables(false), GIT_INDEX_FILE: process.env.GIT_INDEX_FILE }
  return Effect.tryPromise({
    try: (signal) => readGit(program, workTree, args, { signal, variables }),
    catch(error) {
      const { stderr = "" } = error as { readonly stderr?: string }
      return invalid(`git ${args[0]} failed in ${workTree}: ${stderr.trim() || errorMessage(error)}`)
    },
  })
}

/** The output of a git command that has been given `-z`. */
export const gitList = (workTree: string, ...args: ReadonlyArray<string>): Effect.Effect<Array<string>, Invalid> =>
  Effect.map(git(workTree, ...args), (output) => output.split("\0").slice(0, -1))

/** A link is not followed, and a pipe is not opened. */
export function smallText(file: string): string {
  const entry = entryAt(file)
  return entry?.isFile() && entry.size <= limits.fileBytes ? readFileSync(file, "utf8") : ""
}

export interface Changes<E = never> {
  readonly files: ReadonlyArray<FileChange>
  readonly diffOf: (path: string) => Effect.Effect<string, E>
}

export const NO_CHANGES: Changes = { files: [], diffOf: () => Effect.succeed("") }

const KINDS: Readonly<Record<string, FileChange["kind"]>> = { A: "added", D: "deleted" }

/** How a folder differs from the last commit, untracked files included. Outside a repository it does not. */
export const uncommittedChanges = Effect.fnUntraced(function* (
  workDir: string,
): Effect.fn.Return<Changes<Invalid>, Invalid> {
  const folder = realPath(workDir)
  const top = workTreeOf(folder)
  if (top === undefined) return NO_CHANGES
  const emptyTree = git(top, "hash-object", "-t", "tree", "/dev/null")
  const base = yield* Effect.catch(git(top, "rev-parse", "--verify", "HEAD"), () => emptyTree)
  const diff = [
    "diff",
    "--no-renames",
    "--no-ext-diff",
    "--no-textconv",
    "--no-color",
    "--ignore-submodules=dirty",
    base.trim(),
  ]
  const fromFolder = (name: string): string => path.relative(folder, path.join(top, name))

  const statuses = Arr.chunksOf(yield* gitList(top, ...diff, "-z", "--name-status", "--", folder), 2)
  const kinds = new Map(statuses.map(([status, name]) => [name, KINDS[status]]))
  const tracked = (yield* gitList(top, ...diff, "-z", "--numstat", "--", folder)).map((line): FileChange => {
    const [added, removed, ...rest] = line.split("\t")
    const name = rest.join("\t")
    // A binary file has `-` for both.
    const lines = { linesAdded: Number(added) || 0, linesRemoved: Number(removed) || 0 }
    return { path: fromFolder(name), kind: kinds.get(name) ?? "modified", ...lines }
  })

  const others = new Set(
    (yield* gitList(top, "ls-files", "-z", "--others", "--exclude-standard", "--", folder)).map(fromFolder),
  )
  const linesOf = (name: string): ReadonlyArray<string> => smallText(path.join(folder, name)).match(/.*\n|.+/g) ?? []
  const untracked = Array.from(others, (name): FileChange => ({
    path: name,
    kind: "added",
    linesAdded: linesOf(name).length,
    linesRemoved: 0,
  }))
  return {
    files: [...tracked, ...untracked].toSorted((a, b) => (a.path < b.path ? -1 : 1)),
    diffOf: (name) =>
      others.has(name)
        ? Effect.sync(() => ["@@\n", ...linesOf(name)].join("+"))
        : git(top, ...diff, "--", path.join(folder, name)),
  }
})
