import { execFileSync } from "node:child_process"
import { once } from "node:events"
import fs from "node:fs"
import net from "node:net"
import * as Effect from "effect/Effect"
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from "vitest"
import { scratchFolder } from "../../../../tests/support/folder.ts"
import { LOOKALIKES, PRIVATE_KEY, SECRETS } from "../../../../tests/support/secrets.ts"
import { servantContext } from "../../../../tests/support/servant-context.ts"
import { confinementOfServer } from "./confinement.ts"
import { launch } from "./launch.ts"
import { feedAndFinish, runProgram } from "./run-program.ts"

beforeEach(() => void vi.stubEnv("HOME", scratchFolder().dir))
afterEach(() => vi.unstubAllEnvs())

const run = ({ context }, ...argv) => Effect.runPromise(runProgram(context, { argv }))
const sh = (village, script) => run(village, "sh", "-c", script)
const under = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([name, text]) => [`${folder}/${name}`, text]))
/** The files that a command can read and that hold one of the two words. */
const found = async (village, folder) =>
  (await sh(village, `cd ${folder} && grep -rlsE 'SECRET|OPEN' * .[!.]*`)).stdout.split("\n").filter(Boolean).sort()

function repository(entry, files, tracked = []) {
  const village = servantContext(entry, files)
  const git = (...args) => execFileSync("git", args, { cwd: village.dir, encoding: "utf8" })
  git("init", "-q")
  git("config", "user.name", "x")
  git("config", "user.email", "x@x")
  git("add", "-f", "world.json", ...tracked)
  git("commit", "-qm", "one")
  return { ...village, git }
}

describe("secrets", () => {
  const files = { ...SECRETS, ...LOOKALIKES }

  test.each([
    ["its work folder", { workDir: "project" }],
    ["the repository around it", { workDir: "work" }],
    ["a folder that is listed", { workDir: "../elsewhere", readPaths: ["project"] }],
    ["the workspace, for a program", { workDir: "../elsewhere", command: ["sh"] }],
  ])("a command reads samples and certificates in %s, and no secret", async (_, entry) => {
    const village = repository(entry, under("project", files))
    expect(await found(village, village.at("project"))).toEqual(Object.keys(LOOKALIKES).sort())
  })

  test("the refusal says that readPaths opens one, and it does", async () => {
    const files = { ".env.test": "A", ".env.production": "B", "work/certs/a.pem": "C" }
    const village = repository({ workDir: "work", readPaths: [".env.test", "work/certs"] }, files)
    expect(await sh(village, "cat ../.env.* certs/a.pem")).toMatchObject({
      stdout: "AC",
      stderr: expect.stringMatching(/denied\n\[\.\.\/\.env\.production is behind the fence\..*`readPaths`\.\]\n$/),
    })
  })

  test("no link reaches one", async () => {
    const village = repository(
      { workDir: "work" },
      { ".env.local": "SECRET", "shared/values": "SECRET", "work/a": "OPEN" },
    )
    fs.symlinkSync("../.env.local", village.at("work/alias"))
    fs.linkSync(village.at(".env.local"), village.at("work/twin"))
    fs.symlinkSync("shared/values", village.at(".env.production"))
    expect((await sh(village, "cat a alias twin ../.env.production ../shared/values")).stdout).toBe("OPEN")
  })

  test("one that is made between two commands is hidden from the second", async () => {
    const village = servantContext({ workDir: "work" }, { "work/app/a": "" })
    expect((await sh(village, "echo A=1 > app/.env && cat app/.env")).stdout).toBe("A=1\n")
    expect((await sh(village, "cat app/.env")).exitCode).toBe(1)
  })

  test("a folder that holds one cannot be moved out of sight, while git moves files in and out of it", async () => {
    const village = repository({ workDir: "." }, { "apps/web/.env": "SECRET", "apps/web/a": "", "lib/b": "" }, [
      "apps/web/a",
    ])
    expect((await run(village, "git", "mv", "apps/web/a", "lib/a")).exitCode).toBe(0)
    expect((await sh(village, "mkdir node_modules && mv apps node_modules")).exitCode).toBe(1)
    expect(village.read("apps/web/.env")).toBe("SECRET")
  })

  test("git leaves a tracked one as it is, and stages no other", async () => {
    const village = repository({ workDir: "." }, { "app/.env.test": "A", "app/.env.local": "B", a: "" }, [
      "app/.env.test",
    ])
    expect(await run(village, "git", "add", "-A")).toMatchObject({ exitCode: 0, stderr: "" })
    expect(village.git("diff", "--cached", "--name-only")).toBe("a\n")
  })

  test("installed packages keep their test keys, and can be removed", async () => {
    const village = servantContext({ workDir: "work" }, { "work/node_modules/tls/test/key.pem": "OPEN" })
    expect((await sh(village, "cat node_modules/tls/test/key.pem && rm -r node_modules")).exitCode).toBe(0)
  })

  test("of the rest of the disk, only the system is there", async () => {
    const script = "for dir in /usr/bin /etc /var/log; do test -e $dir && echo $dir; done"
    expect(execFileSync("sh", ["-c", script], { encoding: "utf8" })).toContain("/var/log")
    expect((await sh(servantContext({ workDir: "work" }), script)).stdout).toBe("/usr/bin\n/etc\n")
  })

  test("an MCP server reads none in the workspace, its own folders or the home folder, but those that it is given", async () => {
    const secrets = { ".env.local": "SECRET", "private.yaml": "SECRET", "../notes/a/.env": "SECRET" }
    const given = { "work/out.log": "A", "state.db": "B", ".env.server": "C" }
    const village = repository({ workDir: "work" }, { ...secrets, ...given, ".gitignore": "*.yaml\n*.log\n*.db" })
    vi.stubEnv("HOME", scratchFolder({ ".ssh/work": PRIVATE_KEY, ".ssh/config": "D" }).dir)
    const script = `cat ${Object.keys({ ...secrets, ...given }).join(" ")} ~/.ssh/*`
    const program = { argv: ["sh", "-c", script, "../notes", "--db=state.db"], cwd: village.dir, variables: {} }
    const workspace = { ...village.context.workspace, servants: new Map([["ix", village.context.servant]]) }
    const confinement = confinementOfServer(program, { sandbox: true, readPaths: [".env.server"] }, workspace)
    const finished = Effect.flatMap(launch(program, confinement), (tree) => feedAndFinish(tree, {}))
    expect((await Effect.runPromise(Effect.scoped(finished))).stdout).toBe("ABCD")
  })
})

describe("files that git ignores", () => {
  const gitignore = { ".gitignore": "*.yaml\ndata/\nnode_modules\ndist\ntarget\n*.o\nscratch/\n" }
  const closed = ["local.yaml", "data/users.csv", "new/deep/a.yaml", "pkg/only.yaml", "src/b.yaml"]
  const open = ["node_modules/a/index.js", "pkg/dist/a.js", "target/debug/a", "src/a.o", "src/a.c", "kept.yaml"]
  const files = {
    ...gitignore,
    ...Object.fromEntries([...closed.map((name) => [name, "SECRET"]), ...open.map((name) => [name, "OPEN"])]),
  }

  test("outside the work folder, only dependencies, builds and tracked files are read", async () => {
    const venv = { "py/.gitignore": "*", "py/pyvenv.cfg": "", "py/share/a": "OPEN" }
    const village = repository({ workDir: "work" }, { ...files, ...venv, "work/a.yaml": "OPEN" }, [
      "kept.yaml",
      "src/a.c",
    ])
    expect(await found(village, "..")).toEqual([...open, "py/share/a", "work/a.yaml"].sort())
    expect((await sh(village, "cat ../data/users.csv")).stderr).toMatch(/\.\.\/data is behind the fence.*`readPaths`/)
    expect(await run(village, "git", "diff", "--stat")).toMatchObject({ exitCode: 0, stdout: "", stderr: "" })
  })

  test("readPaths opens a file or a folder of them, and the whole repository opens none", async () => {
    const village = repository({ workDir: "work", readPaths: [".", "data/users.csv", "src"] }, files, ["kept.yaml"])
    expect(await found(village, "..")).toEqual([...open, "data/users.csv", "src/b.yaml"].sort())
  })

  test("a work folder inside an ignored folder is used as any other", async () => {
    const village = repository({ workDir: "scratch/work" }, { ...gitignore, "scratch/notes": "SECRET" })
    expect((await sh(village, "echo OPEN > a; cat a ../notes")).stdout).toBe("OPEN\n")
  })

  test("a repository inside the one around the work folder hides its own", async () => {
    const village = repository({ workDir: "work" }, { "sub/.gitignore": "mine", "sub/mine": "SECRET", "sub/a": "OPEN" })
    village.git("init", "-q", "sub")
    expect(await found(village, "..")).toEqual(["sub/a"])
  })

  test("finding them runs nothing that the repository's settings name", async () => {
    const village = repository({ workDir: "work" }, files)
    village.git("config", "core.fsmonitor", "touch ran; false")
    await run(village, "true")
    expect(village.exists("ran")).toBe(false)
  })

  test("thousands of them are hidden too", async () => {
    const many = Array.from({ length: 3500 }, (_, n) => [`logs/${n}.yaml`, "SECRET"])
    const village = repository(
      { workDir: "work" },
      { ...gitignore, ...Object.fromEntries(many), "logs/README": "OPEN" },
    )
    expect(await found(village, "..")).toEqual(["logs/README"])
  })
})

describe("Unix sockets", () => {
  const CONNECT = `require("net").connect(process.argv[1]).on("data", (text) => process.stdout.write(text))`
  const node = (village, ...args) => run(village, process.execPath, "-e", ...args)
  const withNode = (entry) => ({ workDir: "work", ...entry, readPaths: [process.execPath, ...(entry.readPaths ?? [])] })

  async function listen(village, name) {
    village.write(`${name}.beside`, "")
    const server = net.createServer((socket) => socket.end("reached"))
    await once(server.listen(village.at(name)), "listening")
    onTestFinished(() => void server.close())
    return village.at(name)
  }

  test.each(["a.sock", "work/deep/a.sock", ".git/a.sock", "node_modules/a/b/a.sock", "../listed/a.sock"])(
    "a command with no network does not reach %s",
    async (name) => {
      const village = repository(withNode({ readPaths: ["../listed"] }), {})
      expect(await node(village, CONNECT, await listen(village, name))).toMatchObject({ exitCode: 1, stdout: "" })
    },
  )

  test.each([{ network: true }, { readPaths: ["a.sock"] }])("with %j it reaches one", async (entry) => {
    const village = repository(withNode(entry), {})
    expect((await node(village, CONNECT, await listen(village, "a.sock"))).stdout).toBe("reached")
  })

  test("its own sockets, socket pairs and pipes work", async () => {
    const script = `
      const server = require("net").createServer((socket) => socket.end("own")).listen("own.sock", () =>
        require("child_process").execFile(process.execPath, ["-e", process.argv[1], "own.sock"], (_, text) => {
          console.log(text)
          server.close()
        }))`
    expect((await node(repository(withNode({}), {}), script, CONNECT)).stdout).toBe("own\n")
  })
})
