// Ends what a program started when no process namespace does: after the program, or after us, even on `kill -9`.
import { spawn } from "node:child_process"

/**
 * A process can leave its group and its parent, but it passes its variables on. So a tree is known by this one, whose
 * value is new for each.
 */
export const TREE_VARIABLE = "VILLAGE_PROCESS_TREE"

// The brackets keep a search from finding its own command line.
const marked = (variable: string): string =>
  process.platform === "linux"
    ? `grep -als "${variable}=$2" /proc/[0-9]*/environ | cut -d/ -f3`
    : `ps -AEww -o pid=,command= | awk "/${variable}[=]$2/ { print \\$1 }"`

/** A script that kills each process whose `variable` is `$2`. One may start another first, so the search is repeated. */
export const endMarked = (variable: string): string => `
for pass in 1 2 3 4 5; do
  found=$(${marked(variable)})
  [ -n "$found" ] || break
  kill -s KILL $found
done`

/** `read` fails only if we have died. */
const SCRIPT = `read _ || kill -s KILL -- "-$1"${endMarked(TREE_VARIABLE)}`

/** Gives what to call once the group has been ended. That settles when those who left the group have been ended too. */
export function startWatchdog(group: number, mark: string): () => Promise<void> {
  const shell = spawn("/bin/sh", ["-c", SCRIPT, "tether", String(group), mark], {
    env: {},
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  })
  const ended = new Promise<void>((resolve) => shell.on("error", () => resolve()).on("exit", () => resolve()))
  shell.stdin?.on("error", () => {})
  return () => {
    shell.stdin?.end("\n")
    return ended
  }
}
