// The part of the completion gate's state that the runtime sees for itself.
import path from "node:path"
import { parseJson } from "@village/core/json/syntax"
import type { FileChange } from "@village/core/requests/file-change"
import * as Effect from "effect/Effect"
import * as Predicate from "effect/Predicate"
import * as Result from "effect/Result"
import {
  describeChange,
  diffStats,
  isRunnerSetting,
  isTest,
  mayHoldTests,
  touchesInlineTests,
  withExcerpt,
} from "../gate-policy/point-out.ts"
import { type Changes, smallText } from "./git.ts"

/** Past this many files of one kind, the state has no room for their lines anyway. */
const MOST_EXCERPTS = 12

const LAUNCHER = /(?:\.(?:sh|bash|mk)|^(?:.*\/)?[^./]+)$/

function scriptsIn(folder: string): ReadonlyMap<string, unknown> {
  const manifest = Result.getOrUndefined(parseJson("package.json", smallText(path.join(folder, "package.json"))))
  const scripts = Predicate.hasProperty(manifest, "scripts") ? manifest.scripts : undefined
  return new Map(Predicate.isObject(scripts) ? Object.entries(scripts) : [])
}

/** Every word of the checks, as a path, and of the package scripts, Makefiles and shell scripts that they lead to. */
function namedBy(checks: ReadonlyArray<ReadonlyArray<string>>, folder: string): ReadonlySet<string> {
  const scripts = scriptsIn(folder)
  const words = new Set<string>()
  function add(text: unknown): void {
    for (const word of Predicate.isString(text) ? (text.match(/[^\s"'`;&|()<>=]+/g) ?? []) : []) words.add(word)
  }
  const asPath = (word: string): string => path.relative(folder, path.resolve(folder, word))
  for (const word of checks.flat()) {
    words.add(word)
    add(word)
  }
  for (const word of words) {
    for (const prefix of ["pre", "", "post"]) add(scripts.get(prefix + word))
    if (word === "make") words.add("Makefile")
    if (LAUNCHER.test(word) && !asPath(word).startsWith("..")) add(smallText(path.resolve(folder, word)))
  }
  return new Set(words.values().map(asPath))
}

export interface Evidence {
  readonly changed_files: ReadonlyArray<string>
  readonly diff_stats: string
  readonly changes_to_tests: ReadonlyArray<string>
  readonly changes_to_checks: ReadonlyArray<string>
}

/** What was there before comes first: a new test seldom hides anything. */
const byWeight = (files: ReadonlyArray<FileChange>): ReadonlyArray<FileChange> =>
  ["deleted", "modified", "added"].flatMap((kind) => files.filter((file) => file.kind === kind))

export const evidenceOf = Effect.fnUntraced(function* <E>(
  { files, diffOf }: Changes<E>,
  checks: ReadonlyArray<ReadonlyArray<string>>,
  folder: string,
): Effect.fn.Return<Evidence, E> {
  const named = namedBy(checks, folder)
  const holdsTests = ({ path: name }: FileChange): Effect.Effect<boolean, E> =>
    !isTest(name) && mayHoldTests(name)
      ? Effect.map(diffOf(name), (diff) => touchesInlineTests(name, diff))
      : Effect.succeed(isTest(name))
  const pointOut = (changes: ReadonlyArray<FileChange>) =>
    Effect.forEach(byWeight(changes), (change, index) =>
      change.kind === "deleted" || index >= MOST_EXCERPTS
        ? Effect.succeed(describeChange(change))
        : Effect.map(diffOf(change.path), (diff) => withExcerpt(change, diff)),
    )
  return {
    changed_files: files.map((file) => file.path),
    diff_stats: diffStats(files),
    changes_to_tests: yield* pointOut(yield* Effect.filter(files, holdsTests)),
    changes_to_checks: yield* pointOut(files.filter((file) => isRunnerSetting(file.path) || named.has(file.path))),
  }
})

/** For the person: which files were pointed out, without their lines. */
export function pointedOut({ changes_to_tests, changes_to_checks }: Evidence): ReadonlyArray<string> | undefined {
  const headings = new Set([...changes_to_tests, ...changes_to_checks].map((entry) => entry.replace(/\n[^]*/, "")))
  return headings.size > 0 ? [...headings] : undefined
}
