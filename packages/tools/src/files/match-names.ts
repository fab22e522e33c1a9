// @effect-diagnostics experimentalApiUsage:off
import path from "node:path"
import * as Glob from "effect/Glob"
import { RE2JS } from "re2js"

export interface NameSearch {
  readonly pattern: string
  /** Relative to the work folder. A folder's ends in a slash. */
  readonly paths: ReadonlyArray<string>
  /** The folder being searched, relative to the work folder. */
  readonly under: string
}

/** Models write `*.ts` as readily as `\.ts$`, and `test_*.py` is both, so a path is kept if either reading matches. */
export function matchNames({ pattern, paths, under }: NameSearch): ReadonlyArray<string> {
  // A Mac may save é as e and an accent, so both sides are composed first.
  const glob = Glob.make(pattern.normalize(), { dot: true })
  const regex = asRegex(pattern.normalize())
  const matches = (name: string) => Glob.match(glob, name.normalize()) || regex?.test(name.normalize())
  return paths.filter((file) =>
    pattern.includes("/")
      ? matches(file) || (under !== "" && matches(file.slice(under.length + 1)))
      : matches(path.basename(file)),
  )
}

function asRegex(pattern: string): RE2JS | undefined {
  try {
    return RE2JS.compile(pattern, /\p{Lu}/u.test(pattern) ? 0 : RE2JS.CASE_INSENSITIVE)
  } catch (error) {
    if (/[*?]/.test(pattern) && !/[(\\]/.test(pattern)) return undefined
    throw error
  }
}
