// Times snapshots of a repository of 50,000 files, as a request takes them. Run: node bench/snapshots.ts
import { execFileSync } from "node:child_process"
import fs from "node:fs"
import os from "node:os"
import path from "node:path"
import * as Effect from "effect/Effect"
import { openSnapshots } from "../packages/tools/src/snapshots/open.ts"

const FILES = 50_000
const ROUNDS = 5

const dir = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "village-bench-")))
const work = path.join(dir, "work")

function makeRepository(): void {
  fs.mkdirSync(path.join(dir, ".village"))
  const source = Array.from({ length: 40 }, (_, line) => `const value${line} = compute(input, ${line})\n`).join("")
  for (let n = 0; n < FILES; n++) {
    const folder = path.join(work, `package${n % 50}`, `module${n % 2500}`)
    fs.mkdirSync(folder, { recursive: true })
    fs.writeFileSync(path.join(folder, `file${n}.ts`), `${source}export const id = ${n}\n`)
  }
  fs.writeFileSync(path.join(work, ".gitignore"), Array.from({ length: 100 }, (_, n) => `*.out${n}\n`).join(""))
  execFileSync("sh", ["-c", "git init -q && git add --intent-to-add ."], { cwd: work })
}

const timed = Effect.fnUntraced(function* <E>(what: string, work: Effect.Effect<unknown, E>) {
  const [began, cpu] = [performance.now(), process.cpuUsage()]
  yield* work
  const { user, system } = process.cpuUsage(cpu)
  console.log(`${what}: ${(performance.now() - began).toFixed(0)} ms, CPU ${((user + system) / 1000).toFixed(0)} ms`)
})

/** Each has a thread of its own, as a new `village run` would. */
const request = Effect.fnUntraced(function* (round: number) {
  const snapshots = yield* openSnapshots(dir)
  const id = String(round)
  yield* timed(round === 0 ? "first snapshot" : "warm, with the thread's start", snapshots.begin(id, "0", work))
  fs.appendFileSync(path.join(work, "package0/module0/file0.ts"), "// changed\n")
  yield* timed("  after a command", snapshots.end(id, "0"))
  const edit = Effect.andThen(snapshots.begin(id, "1", work, ["package0/module0/file0.ts"]), snapshots.end(id, "1"))
  yield* timed("  around a file tool", edit)
}, Effect.scoped)

try {
  makeRepository()
  for (let round = 0; round <= ROUNDS; round++) await Effect.runPromise(request(round))
} finally {
  fs.rmSync(dir, { recursive: true })
}
