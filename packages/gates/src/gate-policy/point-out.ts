// The changes that can make a check pass without the work being done: to the tests, and to what the check runs.
import { clip } from "@village/core/chat/tool-result"
import type { FileChange } from "@village/core/requests/file-change"

const TEST_FOLDER = /(?:^|\/)(?:tests?|specs?|e2e|testdata|__(?:tests|snapshots|mocks)__)\//i
const TEST_FILE = /(?:^|\/)(?:test[_-][^/]*|tests?\.\w+|[^/]*(?:[._-](?:test|spec)|[a-z](?:Tests?|Spec))\.\w+)$/

/** What the usual test runners read before they run anything. */
const RUNNER_SETTINGS = new RegExp(
  `(?:^|/)(?:${String.raw`
    package\.json \.npmrc \.yarnrc(?:\.yml)? pnpm-workspace\.yaml deno\.jsonc? bunfig\.toml tsconfig[^/]*\.json \.mocharc[^/]*
    (?:jest|vitest|vite|ava|playwright|cypress|karma|babel|eslint)\.(?:config|conf|setup|workspace)\.[^/]+
    conftest\.py \.?pytest\.(?:ini|toml) pyproject\.toml setup\.(?:cfg|py) tox\.ini noxfile\.py (?:site|user)customize\.py
    Cargo\.toml build\.rs \.cargo/config(?:\.toml)? nextest\.toml go\.(?:mod|work)
    (?:GNUm|[Mm])akefile [^/]+\.mk [Jj]ustfile Taskfile\.ya?ml CMakeLists\.txt Rakefile \.rspec phpunit\.xml(?:\.dist)?
    pom\.xml build\.gradle(?:\.kts)? node_modules/.+
  `
    .trim()
    .split(/\s+/)
    .join("|")})$`,
)

const EXCERPT_CHARS = 800
const ABOUT_TESTS = /test|skip|ignore|assert|expect|\.only\b/i

export const isTest = (path: string): boolean => TEST_FOLDER.test(path) || TEST_FILE.test(path)

export const isRunnerSetting = (path: string): boolean => RUNNER_SETTINGS.test(path)

/** Rust keeps its unit tests beside the code. */
export const mayHoldTests = (path: string): boolean => path.endsWith(".rs")

/** The lines that a diff removes and adds, each with its sign. JSON is taken entry by entry, since it may be one line. */
function changedLines(path: string, diff: string): ReadonlyArray<string> {
  const lines = diff.slice(diff.search(/^@@|$(?![^])/m)).match(/^[+-].*/gm) ?? []
  const entries = lines.flatMap((line) =>
    line
      .slice(1)
      .split(path.endsWith(".json") ? "," : "\n")
      .flatMap((text) => (text.trim() ? `${line[0]} ${text.trim()}` : [])),
  )
  if (!path.endsWith(".json")) return entries
  const all = new Set(entries)
  return entries.filter((entry) => !all.has(`${entry[0] === "+" ? "-" : "+"}${entry.slice(1)}`))
}

export const touchesInlineTests = (path: string, diff: string): boolean =>
  changedLines(path, diff).some((line) => /#\[(?:[\w:]*test\b|cfg\(test|ignore|should_panic)|^- assert/.test(line))

/** `package.json: modified (+1 -1)` */
export const describeChange = ({ path, kind, linesAdded, linesRemoved }: FileChange): string =>
  `${path}: ${kind} (+${linesAdded} -${linesRemoved})`

/** Lines about tests come first, so that padding cannot push them out. */
export function withExcerpt(change: FileChange, diff: string): string {
  const isAboutTests = (line: string): number => Number(ABOUT_TESTS.test(line))
  const lines = changedLines(change.path, diff)
  const fits = lines.join("\n").length <= EXCERPT_CHARS
  const shown = fits ? lines : lines.toSorted((a, b) => isAboutTests(b) - isAboutTests(a))
  return `${describeChange(change)}\n${clip(shown.join("\n"), EXCERPT_CHARS)}`.trim()
}

/** `2 files, +14 -3` */
export function diffStats(changes: ReadonlyArray<FileChange>): string {
  const sum = (key: "linesAdded" | "linesRemoved"): number => changes.reduce((lines, change) => lines + change[key], 0)
  return `${changes.length} ${changes.length === 1 ? "file" : "files"}, +${sum("linesAdded")} -${sum("linesRemoved")}`
}
