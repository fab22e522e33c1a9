// The built command, run as a user would run it. CPU time and memory are read from /proc, so these need Linux.
import { spawn } from "node:child_process"
import { once } from "node:events"
import * as fs from "node:fs"
import * as os from "node:os"
import * as path from "node:path"
import { ROOT, type Shape, writeVillage } from "./workspace.ts"

const BIN = path.join(ROOT, "bin/village.js")
export const TOKEN = "bench"

export function scratchVillage(url: string, shape?: Shape): { readonly path: string } & Disposable {
  const folder = fs.mkdtempDisposableSync(path.join(os.tmpdir(), "village-bench-"))
  writeVillage(folder.path, url, shape)
  return folder
}

export const memoryMb = (pid: number, field = "VmRSS"): number =>
  Number(new RegExp(`${field}:\\s*(\\d+)`).exec(fs.readFileSync(`/proc/${pid}/status`, "utf8"))?.[1] ?? 0) / 1024

export const cpuMs = (pid: number): number =>
  fs
    .readdirSync(`/proc/${pid}/task`)
    .reduce(
      (sum, task) => sum + Number.parseInt(fs.readFileSync(`/proc/${pid}/task/${task}/schedstat`, "utf8")) / 1e6,
      0,
    )

/** Runs the command to its end, and gives how long that took and its peak memory. */
export async function command(
  cwd: string,
  args: ReadonlyArray<string>,
  input = "",
): Promise<{ ms: number; mb: number }> {
  const began = performance.now()
  const child = spawn(process.execPath, [BIN, ...args], { cwd, stdio: ["pipe", "ignore", "pipe"] })
  let [mb, said] = [0, ""]
  const watch = setInterval(() => child.exitCode === null && (mb = Math.max(mb, memoryMb(child.pid!, "VmHWM"))), 50)
  child.stderr.on("data", (text) => (said += text))
  child.stdin.end(input)
  const [code] = await once(child, "exit").finally(() => clearInterval(watch))
  if (code !== 0) throw new Error(`village ${args.join(" ")} exited with ${code}:\n${said}`)
  return { ms: performance.now() - began, mb }
}

export async function fastestOf3(cwd: string, args: ReadonlyArray<string>, input?: string): Promise<number> {
  const times: Array<number> = []
  await repeat(3, 1, async () => times.push((await command(cwd, args, input)).ms))
  return Math.min(...times)
}

export interface Daemon extends AsyncDisposable {
  readonly pid: number
  readonly post: (route: string, body?: object) => Promise<string>
  readonly get: (route: string) => Promise<string>
}

/** Its calls carry `token`, which is the owner's unless another is given. */
export async function daemon(cwd: string, token = TOKEN): Promise<Daemon> {
  const child = spawn(process.execPath, [BIN, "serve", "--port", "0"], {
    cwd,
    env: { PATH: process.env.PATH, VILLAGE_TOKEN: TOKEN },
  })
  let said = ""
  const url = await new Promise<string>((resolve) =>
    child.stderr.on(
      "data",
      (text) => /Listening on (\S+),/.test((said += text)) && resolve(/Listening on (\S+),/.exec(said)![1]!),
    ),
  )
  const headers = {
    authorization: `Bearer ${token}`,
    "content-type": "application/json",
    accept: "application/json, text/event-stream",
  }
  async function call(route: string, init?: RequestInit): Promise<string> {
    const response = await fetch(url + route, { ...init, headers })
    const text = await response.text()
    if (!response.ok) throw new Error(`${route}: ${response.status} ${text}`)
    return text
  }
  return {
    pid: child.pid!,
    post: (route, body = {}) => call(route, { method: "POST", body: JSON.stringify(body) }),
    get: call,
    async [Symbol.asyncDispose]() {
      if (child.kill("SIGKILL")) await once(child, "exit")
    },
  }
}

export async function repeat(times: number, atOnce: number, job: (index: number) => Promise<unknown>): Promise<void> {
  let next = 0
  const lane = async (): Promise<void> => {
    while (next < times) await job(next++)
  }
  await Promise.all(Array.from({ length: atOnce }, lane))
}

/** The CPU time that each call costs the process `pid`, after as many calls to warm it up. */
export async function cpuPerCall(
  pid: number,
  times: number,
  width: number,
  call: () => Promise<unknown>,
): Promise<number> {
  await repeat(times, width, call)
  const before = cpuMs(pid)
  await repeat(times, width, call)
  return (cpuMs(pid) - before) / times
}
