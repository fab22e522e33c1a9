import { execFileSync } from "node:child_process"

const AUTHOR = ["-c", "user.name=test", "-c", "user.email=test@example.com"]

/** Runs git in a folder. `start` makes it a repository, with all that it holds committed. */
export function gitIn(cwd: string) {
  const git = (...args: Array<string>): string =>
    execFileSync("git", [...AUTHOR, ...args], { cwd, encoding: "utf8", stdio: "pipe" })
  function start(): void {
    git("init", "-q")
    git("add", "-A")
    git("commit", "-qm", "Start")
  }
  return Object.assign(git, { start })
}
