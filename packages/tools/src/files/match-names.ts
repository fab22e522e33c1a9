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
  const matches = (name: string) => Glob.match(glob, name) || regex?.test(name)
  return paths.filter((file) => namesOf(file, pattern, under).some(matches))
}

/** A glob that begins with `!` names the files to leave out, or the folders that hold them. */
export function matchGlob({ pattern, paths, under }: NameSearch): ReadonlyArray<string> {
  const excludes = pattern.startsWith("!")
  const wanted = pattern.normalize().replace(/^!?(?:\.?\/)?/, "")
  const glob = Glob.make(wanted, { dot: true })
  const matches = (file: string) => namesOf(file, wanted, under).some((name) => Glob.match(glob, name))
  const isExcluded = (file: string): boolean => file !== "." && (matches(file) || isExcluded(path.dirname(file)))
  return paths.filter((file) => (excludes ? !isExcluded(file) : matches(file)))
}

/** A pattern with a slash is held against the path, from the work folder or from where the search began. */
function namesOf(file: string, pattern: string, under: string): Array<string> {
  const names = pattern.includes("/") ? [file, ...(under ? [file.slice(under.length + 1)] : [])] : [path.basename(file)]
  return names.map((name) => name.normalize())
}

function asRegex(pattern: string): RE2JS | undefined {
  try {
    return RE2JS.compile(pattern, /\p{Lu}/u.test(pattern) ? 0 : RE2JS.CASE_INSENSITIVE)
  } catch (error) {
    if (/[*?]/.test(pattern) && !/[(\\]/.test(pattern)) return undefined
    throw error
  }
}
