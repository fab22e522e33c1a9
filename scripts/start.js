// `npm start`: sends one request to the example village, and shows the judge's verdict and the answer.
import { spawnSync } from "node:child_process"
import path from "node:path"
import { printable } from "../packages/core/src/problems/excerpt.ts"

const root = path.dirname(import.meta.dirname)
const message = process.argv.slice(2).join(" ") || "What is the difference between a comet and an asteroid?"
const show = (text) => console.log(printable(text))

show(`> ${message}`)
const { status, stdout } = spawnSync(
  process.execPath,
  [path.join(root, "bin/village.js"), "run", "--json", "-w", path.join(root, "workspace-example"), "--", message],
  { stdio: ["inherit", "pipe", "inherit"], encoding: "utf8", maxBuffer: Infinity },
)
process.exitCode = status ?? 1

if (stdout) {
  const { routes, answer, error, truncated } = JSON.parse(stdout)
  for (const { verdict, rule, to } of routes.filter((route) => route.verdict)) {
    const outcome = to.length > 0 ? `sent it to ${to.join(" and ")}` : "returned it"
    // The answer to a returned message begins with the verdict.
    const shown = answer.startsWith(verdict) ? "" : `${verdict}\n`
    show(`\n${shown}${rule === "otherwise" ? "`otherwise`" : `Rule ${rule}`} ${outcome}.`)
  }
  if (answer) show(`\n${answer}${truncated ? "\n\n(A reply was cut off at its length limit.)" : ""}`)
  if (error) console.error(`\n${printable(error)}`)
}
