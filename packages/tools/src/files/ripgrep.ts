import { spawn } from "node:child_process"
import { text } from "node:stream/consumers"
import { limits } from "@village/core/limits"
import { rgPath } from "@vscode/ripgrep"
import { failure } from "./disk-work.ts"
import { tookTooLong } from "./off-thread.ts"

// With its messages about single files off, ripgrep complains only of the pattern, and so never quotes a file.
const QUIET = ["--no-config", "--no-messages", "--no-ignore-messages"]

/** ripgrep's output in batches of records. The process has ended by the time that the loop over them is left. */
export async function* ripgrep(
  args: ReadonlyArray<string>,
  { cwd, separator, signal }: { readonly cwd: string; readonly separator: string; readonly signal: AbortSignal },
): AsyncGenerator<Array<string>> {
  const deadline = AbortSignal.timeout(limits.fileToolSecs * 1000)
  const child = spawn(rgPath, [...QUIET, ...args], {
    cwd,
    env: {},
    stdio: ["ignore", "pipe", "pipe"],
    signal: AbortSignal.any([signal, deadline]),
  })
  let broken: Error | undefined
  const closed = new Promise((resolve) => child.on("error", (error) => (broken = error)).on("close", resolve))
  const complaint = text(child.stderr)
  try {
    let unfinished = ""
    for await (const chunk of child.stdout.setEncoding("utf8")) {
      const records = (unfinished + chunk).split(separator)
      unfinished = records.pop() ?? ""
      yield records
    }
    await closed
    if (broken) throw deadline.aborted ? tookTooLong() : broken
    if (child.exitCode === 2 && (await complaint)) throw failure((await complaint).slice(0, 1000).trim())
    if (child.signalCode) throw failure(`The search was ended by ${child.signalCode}.`)
  } finally {
    child.kill()
    await closed
  }
}

/** The regular files at or under `target` that ripgrep names, sorted and relative to `cwd`. Links are not followed. */
export async function listFiles(
  args: ReadonlyArray<string>,
  { cwd, target, signal }: { readonly cwd: string; readonly target: string; readonly signal: AbortSignal },
): Promise<Array<string>> {
  const walk = ["--null", "--hidden", "--glob=!.git", "--glob=!.village", ...args, "--", `./${target}`]
  const batches = await Array.fromAsync(ripgrep(walk, { cwd, separator: "\0", signal }))
  return batches.flatMap((files) => files.map((file) => file.slice("./".length))).sort()
}
