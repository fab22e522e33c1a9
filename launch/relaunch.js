import { fork } from "node:child_process"
import { constants } from "node:os"
import { findNode, noNode } from "./find-node.js"

/** Runs the command on a newer Node, which to the caller is this process: the same streams, signals and exit. */
export function relaunch(args) {
  const child = fork(new URL("./relaunched.js", import.meta.url), args, { execPath: findNode(), execArgv: [] })
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => child.kill(signal))
  child.on("error", () => {
    console.error(noNode().message)
    process.exit(1)
  })
  child.on("exit", (code, signal) => process.exit(code ?? 128 + constants.signals[signal]))
}
