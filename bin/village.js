#!/usr/bin/env node
// Starts the command, on the Node that came with this package if the system's is too old.
import module from "node:module"

const [major, minor] = process.versions.node.split(".").map(Number)

if (major > 22 || (major === 22 && minor >= 19)) {
  module.enableCompileCache()
  await import("../dist/cli.js")
} else {
  const { spawn } = await import("node:child_process")
  const node = module.createRequire(import.meta.url).resolve("node/bin/node")
  const child = spawn(node, process.argv.slice(1), { stdio: "inherit" })
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => child.kill(signal))
  child.on("exit", (code) => process.exit(code ?? 1))
}
