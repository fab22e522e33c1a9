// How a project's tests are run, judging by its files. `init` chooses checks by this, and `doctor` holds them to it.
import fs from "node:fs"
import path from "node:path"
import * as Result from "effect/Result"

type Command = ReadonlyArray<string>

interface Toolchain {
  /** Matches the command lines that run its tests. */
  readonly runs: RegExp
  /** What a project must have for them to work. */
  readonly needs: string
  readonly commandFor: (project: string) => Command | undefined
}

const has = (project: string, ...names: ReadonlyArray<string>): boolean =>
  names.some((name) => fs.existsSync(path.join(project, name)))

function hasTestScript(project: string): boolean {
  const script: unknown = Result.getOrUndefined(
    Result.try(() => JSON.parse(fs.readFileSync(path.join(project, "package.json"), "utf8")).scripts.test),
  )
  // `npm init` writes one that only fails.
  return typeof script === "string" && !script.includes("no test specified")
}

function pytestFor(project: string): Command | undefined {
  const files = ["{,*/,*/*/}{test_*,*_test,conftest}.py", "pytest.ini"]
  const hasTests = fs.globSync(files, { cwd: project, exclude: ["node_modules", "venv"] }).length > 0
  // Other projects keep a pyproject.toml for their tools.
  const isPython =
    has(project, "pyproject.toml", "setup.py", "setup.cfg", "tox.ini", "requirements.txt") &&
    !has(project, "Cargo.toml", "go.mod") &&
    !hasTestScript(project)
  if (!hasTests && !isPython) return undefined
  const own = [".venv/bin/python", "venv/bin/python"].find((python) => has(project, python))
  // Unlike `pytest` alone, this finds the project's modules when they are not installed.
  return [own ?? "python3", "-m", "pytest"]
}

const TOOLCHAINS: ReadonlyArray<Toolchain> = [
  {
    runs: /^(?:npm|pnpm|yarn) (?:run )?test$|^(?:npm|pnpm|yarn) (?:run )?test -- /,
    needs: "package.json with a `test` script",
    commandFor: (project) => (hasTestScript(project) ? ["npm", "test"] : undefined),
  },
  {
    runs: /^cargo test\b(?!.*--manifest-path)/,
    needs: "Cargo.toml",
    commandFor: (project) => (has(project, "Cargo.toml") ? ["cargo", "test"] : undefined),
  },
  {
    runs: /^go test\b/,
    needs: "go.mod",
    commandFor: (project) => (has(project, "go.mod", "go.work") ? ["go", "test", "./..."] : undefined),
  },
  { runs: /(?:^|[ /])pytest(?: -\S+)*$/, needs: "Python tests", commandFor: pytestFor },
]

export const testCommandsOf = (project: string): ReadonlyArray<Command> =>
  TOOLCHAINS.map(({ commandFor }) => commandFor(project)).filter((command) => command !== undefined)

/** What the project lacks for this command to run its tests, if the command is a known one. */
export const lackingFor = (command: Command, project: string): string | undefined =>
  TOOLCHAINS.find(({ runs, commandFor }) => runs.test(command.join(" ")) && !commandFor(project))?.needs
