import { execFileSync, spawn } from "node:child_process"
import { once } from "node:events"
import fs from "node:fs"
import http from "node:http"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import { afterEach, describe, expect, onTestFinished, test, vi } from "vitest"
import { newMarker, processesWith } from "../../../../tests/support/processes.ts"
import { servantContext } from "../../../../tests/support/servant-context.ts"
import { runProgram } from "./run-program.ts"

afterEach(() => vi.unstubAllEnvs())

const shell = ({ context }, script) => runProgram(context, { argv: ["sh", "-c", script] })
const sh = (village, script) => Effect.runPromise(shell(village, script))
const refuses = async (village, scripts) => {
  for (const script of scripts) expect((await sh(village, script)).exitCode, script).not.toBe(0)
}
const patiently = { timeout: 60_000 }

const files = {
  "judges/triage/judge.toml": "rules",
  "agents/ix/run.json": "{}",
  "agents/ix/mcp.json": "SECRET",
  "mcp.json": "SECRET",
  ".env": "SECRET",
  ".village/token": "SECRET",
}

describe("what a command reaches", () => {
  test("it writes in its work folder and in a scratch folder that is its alone", async () => {
    const village = servantContext({ workDir: "work" })
    const { exitCode } = await sh(village, `echo a > made && mktemp && echo b > ${village.root}/outside`)
    expect([exitCode, village.read("work/made"), fs.existsSync(`${village.root}/outside`)]).toEqual([0, "a\n", false])
    expect((await sh(village, "test -w /usr || test -w /etc")).exitCode).toBe(1)
  })

  test("a read-only servant reads its work folder, and writes only what it lists", async () => {
    const entry = { workDir: "work", readOnly: true, writePaths: ["cache"] }
    const village = servantContext(entry, { "work/a": "text", "cache/old": "" })
    expect((await sh(village, "cat a && touch ../cache/new")).stdout).toBe("text")
    await refuses(village, ["touch b", "echo x > a", "rm a"])
    expect(village.exists("cache/new")).toBe(true)
  })

  test("the home folder is hidden, but for toolchains and what the servant lists", async () => {
    const home = { "home/.ssh/id": "SECRET", "home/notes": "SECRET", "home/.cargo/credentials.toml": "SECRET" }
    const shown = { "home/.cargo/bin/tool": "#!/bin/sh\necho ran", "home/listed": "listed" }
    const village = servantContext({ workDir: "work", readPaths: ["~/listed"] }, { ...home, ...shown })
    fs.chmodSync(village.at("home/.cargo/bin/tool"), 0o755)
    vi.stubEnv("HOME", village.at("home"))
    vi.stubEnv("PATH", `${village.at("home/.cargo/bin")}:${process.env.PATH}`)
    expect((await sh(village, "tool; cat ~/listed; grep -r SECRET ~")).stdout).toBe("ran\nlisted")
  })

  test("a servant that works in the home folder still cannot read its settings", async () => {
    const village = servantContext(
      { workDir: "home" },
      { "home/.ssh/id": "A", "home/.netrc": "B", "home/notes": "C", "home/.rustup/settings": "D" },
    )
    vi.stubEnv("HOME", village.at("home"))
    expect((await sh(village, "cat .ssh/id .netrc notes .rustup/settings")).stdout).toBe("CD")
  })

  test("a link on the search path, inside the work folder, uncovers nothing", async () => {
    const village = servantContext({ workDir: "work" }, { "home/.ssh/id": "SECRET" })
    fs.symlinkSync(village.at("home/.ssh"), village.at("work/bin"))
    vi.stubEnv("HOME", village.at("home"))
    vi.stubEnv("PATH", `${village.at("work/bin")}:${process.env.PATH}`)
    await refuses(village, ["cat bin/id", "cat ~/.ssh/id"])
  })

  test("another tool's mcp.json cannot be read unless the servant lists it, and the workspace's not even then", async () => {
    const entry = { workDir: ".", readOnly: true, readPaths: ["b/mcp.json", "mcp.json"] }
    const village = servantContext(entry, { "a/mcp.json": "A", "b/mcp.json": "B", "mcp.json": "C" })
    expect((await sh(village, "cat a/mcp.json b/mcp.json mcp.json")).stdout).toBe("B")
  })

  test("it sees no process but its own", async () => {
    const { stdout } = await sh(servantContext({ workDir: "work" }), "echo /proc/[0-9]*")
    expect(stdout).toBe("/proc/1 /proc/2\n")
  })

  test("it has the network only if its servant does", async () => {
    const server = http.createServer((_, response) => response.end())
    await once(server.listen(0, "127.0.0.1"), "listening")
    onTestFinished(() => void server.close())
    const argv = [process.execPath, "-e", `fetch("http://127.0.0.1:${server.address().port}")`]
    const exitCode = async (network) => {
      const { context } = servantContext({ workDir: "work", network, readPaths: [process.execPath] })
      return (await Effect.runPromise(runProgram(context, { argv }))).exitCode
    }
    expect([await exitCode(false), await exitCode(true)]).toEqual([1, 0])
  })

  test("a missing program is named", async () => {
    const { context } = servantContext({ workDir: "work" })
    const { message } = await Effect.runPromise(Effect.flip(runProgram(context, { argv: ["--no-such"] })))
    expect(message).toBe("The program `--no-such` was not found.")
  })
})

describe("when the work folder holds the workspace", () => {
  test("no fenced path can be changed, and no unreadable one read", async () => {
    const village = servantContext({ workDir: "." }, files)
    await refuses(village, [
      "echo x > judges/triage/judge.toml",
      "mkdir judges/new",
      "mv judges old",
      "rm -r agents",
      "echo x > world.json",
      "echo x > new && mv new world.json",
      "ln world.json alias",
      "ln -s judges way && touch way/x",
      "touch .village/x",
      "echo x > .env",
    ])
    expect((await sh(village, "grep -rh SECRET .; cat judges/triage/judge.toml")).stdout).toBe("rules")
    for (const [name, text] of Object.entries(files)) expect(village.read(name)).toBe(text)
  })

  test("a missing fenced path cannot be made, and what stands in for it is valid and empty", async () => {
    const village = servantContext({ workDir: "." })
    await refuses(village, ["mkdir -p judges/x", "mkdir -p agents/x", "echo x > Ordinance.md", "echo x > mcp.json"])
    expect(JSON.parse(village.read("mcp.json"))).toEqual({ mcpServers: {} })
    expect(JSON.parse(village.read("schedules.json"))).toEqual([])
    expect([village.read(".env"), fs.statSync(village.at(".env")).mode & 0o777]).toEqual(["", 0o600])
  })

  test("nothing is made in a workspace that the command cannot write", async () => {
    const village = servantContext({ workDir: "work", readPaths: ["."] }, { ".env": "SECRET" })
    await refuses(village, ["cat ../.env", "mkdir ../judges"])
    expect(fs.readdirSync(village.dir).sort()).toEqual([".env", "work", "world.json"])
  })

  test("no folder above the workspace can be renamed", async () => {
    const village = servantContext({ workDir: "../.." }, files)
    await refuses(village, ["mv projects/village projects/old", "mv projects old"])
    expect((await sh(village, "touch projects/village/ordinary")).exitCode).toBe(0)
  })

  test("an editor's save of .env ends the command, and none of its output is kept", async () => {
    const village = servantContext({ workDir: "." }, files)
    const stopped = Effect.runPromise(Effect.flip(shell(village, "touch started; sleep 600")))
    await expect.poll(() => village.exists("started"), patiently).toBe(true)
    village.write(".env.tmp", "NEW")
    fs.renameSync(village.at(".env.tmp"), village.at(".env"))
    expect((await stopped).message).toContain(`${village.at(".env")} changed`)
  })

  test("the empty stand-ins that one command's sandbox makes do not end another's", async () => {
    const village = servantContext({ workDir: "work", readPaths: ["."] }, { ".village/token": "" })
    const reader = sh(village, "touch started; until test -e done; do sleep 0.01; done")
    await expect.poll(() => village.exists("work/started"), patiently).toBe(true)
    await sh({ context: { ...village.context, workDir: village.dir } }, "touch work/done")
    expect((await reader).exitCode).toBe(0)
  })

  test("a fenced path is guarded through its symbolic and hard links", async () => {
    const village = servantContext({ workDir: "." }, { "shared/keys": "SECRET", "shared/j.toml": "rules", "src/a": "" })
    fs.symlinkSync("shared/keys", village.at(".env"))
    fs.mkdirSync(village.at("judges/triage"), { recursive: true })
    fs.symlinkSync("../../shared/j.toml", village.at("judges/triage/judge.toml"))
    fs.linkSync(village.at("world.json"), village.at("src/alias"))
    await refuses(village, [
      "cat shared/keys",
      "rm .env",
      "echo x > shared/j.toml",
      "mv shared s",
      "echo x > src/alias",
    ])
    expect((await sh(village, "touch src/b shared/c")).exitCode).toBe(0)
  })

  test("a work folder inside a fenced folder is read-only", async () => {
    await refuses(servantContext({ workDir: "agents/ix" }, files), ["echo x > run.json", "cat mcp.json"])
  })
})

test("git commits, while no repository's settings or hooks can be changed", async () => {
  const village = servantContext({ workDir: "work" }, { "work/a": "" })
  for (const dir of ["work", "work/lib/inner"]) execFileSync("git", ["init", "-q", village.at(dir)])
  execFileSync("git", ["-C", village.at("work"), "config", "core.hooksPath", ".husky/_"])
  expect((await sh(village, "git add a && git -c user.name=x -c user.email=x@x commit -m one")).exitCode).toBe(0)
  await refuses(village, [
    "touch .git/hooks/pre-commit",
    "touch .husky/pre-commit",
    "git config core.pager x",
    "mv .git old",
    "touch lib/inner/.git/hooks/pre-commit",
  ])
  await Effect.runPromise(Effect.flip(shell(village, "echo .. > .git/commondir")))
  expect(village.exists("work/.git/commondir")).toBe(false)
})

test("git works around hidden files: it stages none, and keeps those that are tracked as they are", async () => {
  const village = servantContext({ workDir: "." }, { "mcp.json": "TRACKED", "a [b]/mcp.json": "TRACKED", a: "" })
  const git = (...args) => execFileSync("git", args, { cwd: village.dir, encoding: "utf8" })
  for (const args of ["init -q", "config user.name x", "config user.email x@x", "add -A", "commit -qm one"])
    git(...args.split(" "))
  village.write(".env", "SECRET")
  village.write("a [b]/mcp.json", "SECRET, not yet committed")
  await refuses(village, ["cat .env", "cat mcp.json"])
  village.write("a", "b")
  for (const args of ["diff", "add -A", "commit -qm two", "status -s"]) {
    const finished = await Effect.runPromise(runProgram(village.context, { argv: ["git", ...args.split(" ")] }))
    expect(finished).toMatchObject({
      exitCode: 0,
      stderr: "",
      stdout: expect.not.stringMatching(/SECRET|TRACKED|\.env|diff.*mcp.json|\?\?/),
    })
  }
  expect(git("show", "--name-only", "--format=")).toBe("a\n")
  expect(git("diff")).toContain("+SECRET, not yet committed")
})

test("git reads the repository of a linked work tree, but not one that a `.git` file merely names", async () => {
  const village = servantContext(
    { workDir: "work" },
    { "main/a": "", "other/.git": "gitdir: ../main/.git/worktrees/work" },
  )
  const git = (args) => execFileSync("git", args.split(" "), { cwd: village.at("main") })
  for (const args of ["init -q", "add a", "-c user.name=x -c user.email=x@x commit -qm one", "worktree add -q ../work"])
    git(args)
  expect((await sh(village, "git status -s && git log --format=%s")).stdout).toBe("one\n")
  await refuses({ context: { ...village.context, workDir: village.at("other") } }, ["git log"])
})

describe("the process tree, with a descendant in a session of its own,", () => {
  const family = (marker) => `setsid sh -c 'touch started; sleep 600; :' ${marker} & sleep 600; :`

  test("ends on interruption", async () => {
    const [village, marker] = [servantContext({ workDir: "work" }), newMarker()]
    const fiber = Effect.runFork(shell(village, family(marker)))
    await expect.poll(() => village.exists("work/started"), patiently).toBe(true)
    await Effect.runPromise(Fiber.interrupt(fiber))
    expect(processesWith(marker)).toEqual([])
  })

  test("ends when we are killed", async () => {
    const [village, marker] = [servantContext({ workDir: "work" }), newMarker()]
    const script = `
      import { runPromise } from "effect/Effect"
      import { runProgram } from "./run-program.ts"
      await runPromise(runProgram(...JSON.parse(process.env.CALL)))`
    const env = { ...process.env, CALL: JSON.stringify([village.context, { argv: ["sh", "-c", family(marker)] }]) }
    const parent = spawn(process.execPath, ["--input-type=module", "-e", script], { cwd: import.meta.dirname, env })
    await expect.poll(() => village.exists("work/started"), patiently).toBe(true)
    parent.kill("SIGKILL")
    await expect.poll(() => processesWith(marker), patiently).toEqual([])
  })
})
