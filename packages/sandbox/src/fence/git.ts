// The one way that Village itself asks git about a repository. It runs outside any sandbox, and only reads.
import { execFile } from "node:child_process"
import path from "node:path"
import { promisify } from "node:util"
import { limits } from "@village/core/limits"

interface GitCall {
  readonly signal: AbortSignal
  readonly variables?: NodeJS.ProcessEnv
  readonly timeout?: number
}

/** Gives git's output at the top of a work tree. A failure has its `stderr`. */
export async function readGit(
  git: string,
  workTree: string,
  args: ReadonlyArray<string>,
  { variables, ...options }: GitCall,
): Promise<string> {
  const { HOME, XDG_CONFIG_HOME, GIT_CONFIG_GLOBAL } = process.env
  // A file monitor and a fetch are the two ways in which a listing would run what a repository's settings say.
  const settings = ["-c", "core.fsmonitor=", "--literal-pathspecs", "--no-optional-locks"]
  const env = { ...variables, HOME, XDG_CONFIG_HOME, GIT_CONFIG_GLOBAL, GIT_ALLOW_PROTOCOL: "" }
  const run = promisify(execFile)(git, [...settings, ...args], { ...options, cwd: workTree, env, maxBuffer: Infinity })
  return (await run).stdout
}

/** Only git knows which of the files that match a .gitignore are tracked all the same. */
export const listIgnored: typeof listFiles = (workTree, git, signal, which) =>
  listFiles(workTree, git, signal, ["--ignored", "--exclude-standard", ...which])

export async function listFiles(
  workTree: string,
  git: string | undefined,
  signal: AbortSignal,
  which: ReadonlyArray<string>,
): Promise<Array<string>> {
  if (!git) throw new Error(`git is needed to tell which files in ${workTree} are private. Install it.`)
  const list = ["--git-dir=.git", "--work-tree=.", "ls-files", "-z", ...which]
  const call = { signal, variables: { LC_ALL: "C" }, timeout: limits.fileToolSecs * 1000 }
  try {
    const stdout = await readGit(git, workTree, list, call)
    return stdout.split("\0").flatMap((name) => (name === "" || name === "./" ? [] : path.resolve(workTree, name)))
  } catch (cause) {
    const { stderr = "" } = cause as { readonly stderr?: string }
    if (/not a git repository|invalid gitfile format/.test(stderr)) return []
    throw new Error(`git could not tell which files in ${workTree} are private. ${stderr}`.trim(), { cause })
  }
}
