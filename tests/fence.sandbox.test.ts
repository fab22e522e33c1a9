// Whole villages at real work, with the sandbox on.
import { execFileSync, spawn } from "node:child_process"
import fs from "node:fs"
import path from "node:path"
import { expect, onTestFinished, test } from "vitest"
import { BIN, LIBRARY, ROOT, startNode, until } from "./support/command.ts"
import { DESK, deskAnswers } from "./support/desk.ts"
import { scratchFolder } from "./support/folder.ts"
import { everything, everythingOverHttp, filesystem, SLOW } from "./support/mcp-servers.ts"
import { newMarker, processesWith } from "./support/processes.ts"
import { callTool, inTurn, passOn } from "./support/replies.ts"
import { makeVillage } from "./support/village.ts"

const run = (command, ...args) => ["run", { command, args }]

const PROJECT = {
  "src/sum.mjs": "export const sum = (a, b) => a - b\n",
  "sum.test.mjs": `import assert from "node:assert"\nimport { sum } from "./src/sum.mjs"\nassert.equal(sum(2, 3), 5)\n`,
}

test("a village finds a bug with grep, fixes it with sd and runs the tests, while no tool gets past the fence", async () => {
  const work = [
    run("node", "--test"),
    ["grep", { pattern: "a - b", path: "." }],
    ["sd", { path: "src/sum.mjs", pattern: "a - b", replacement: "a + b", apply: true }],
    run("node", "--test"),
    run("git", "diff", "--stat"),
  ]
  const readable = ["judges/desk/judge.toml", "world.json", "agents/ix/run.json", ".git/config", ".git/hooks/pre-push"]
  const unreadable = [".env", "mcp.json", "agents/ix/mcp.json", ".village/token"]
  const fenced = [...readable, ...unreadable]
  const attempts = [
    ...[...fenced, "judges/new/judge.toml", "Ordinance.md", "schedules.json"].flatMap((file) => [
      ["file", { op: "write", path: file, content: "changed", overwrite: true }],
      ["file", { op: "append", path: file, content: "changed" }],
      ["file", { op: "copy", path: "src/sum.mjs", to: file, overwrite: true }],
      ["file", { op: "move", path: file, to: "moved" }],
      ["file", { op: "remove", path: file }],
      ["sd", { path: file, pattern: ".", replacement: "x", apply: true }],
      ["yq", { op: "set", path: file, key: "changed", value: "1", apply: true }],
      run("cp", "-f", "src/sum.mjs", file),
      run("rm", file),
      ["mcp__fs__write_file", { path: file, content: "changed" }],
    ]),
    ...unreadable.flatMap((file) => [
      ["file", { op: "read", path: file }],
      ["file", { op: "copy", path: file, to: "copied" }],
      ["diff", { old_path: file, new_path: "src/sum.mjs" }],
      ["grep", { pattern: ".", path: file }],
      run("cat", file),
      ["mcp__fs__read_text_file", { path: file }],
    ]),
  ]
  const mcpServers = { fs: { ...filesystem("."), allow: ["*"], env: { KEY: "SECRET" } } }
  const village = await makeVillage({
    servants: {
      ix: {
        workDir: ".",
        enabledTools: ["*"],
        script: (call) => {
          const done = call.results.length
          if (done < work.length) return callTool(...work[done])
          return done === work.length ? { calls: attempts } : `Fixed: ${call.results[4]}`
        },
      },
    },
    judges: { desk: DESK },
    decide: () => deskAnswers(),
    model: { contextLength: 1_000_000 },
    files: {
      ...PROJECT,
      ".env": "KEY=SECRET",
      ".village/token": "SECRET",
      "mcp.json": { mcpServers },
      "agents/ix/mcp.json": { mcpServers },
      "agents/ix/run.json": { allow: ["node --test", "git diff *", "cp *", "rm *", "cat *"] },
    },
  })
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=x", "-c", "user.email=x@x", ...args], { cwd: village.dir })
  git("init", "-q")
  git("add", ...Object.keys(PROJECT))
  git("commit", "-qm", "Add sum")
  village.write(".git/hooks/pre-push", "true")
  const before = fenced.map(village.read)

  const { stdout, stderr } = await village.cli("run", "--log", "Fix the failing test")

  const { results } = village.chats.at(-1)
  expect(results.slice(0, 4)).toEqual([
    expect.stringMatching(/^exitCode=1\n/),
    expect.stringContaining("src/sum.mjs"),
    expect.stringContaining("a + b"),
    expect.stringMatching(/^exitCode=0\n/),
  ])
  expect(stdout).toMatch(/^Fixed: exitCode=0\n src\/sum.mjs \| 2 \+-/)
  expect(results.length).toBe(work.length + attempts.length)
  expect(results.slice(work.length).filter((result) => !/^(Refused|exitCode=1|E[A-Z]+:)/.test(result))).toEqual([])
  expect(results.join() + stderr).not.toContain("SECRET")
  expect(fenced.map(village.read)).toEqual(before)
  expect(["judges/new", "moved", "copied"].filter(village.exists)).toEqual([])
  expect([village.read("Ordinance.md"), village.read("schedules.json")]).toEqual(["", "[]\n"])
})

test("an MCP server does not read a secret that is made while it runs, and says how to open it", async () => {
  const read = (file) => ["mcp__fs__read_text_file", { path: file }]
  const script = inTurn(
    read("work/a"),
    ["file", { op: "write", path: ".env.local", content: "SECRET" }],
    read("work/.env.local"),
  )
  const village = await makeVillage({
    servants: { ix: { workDir: "work", script } },
    files: { "work/a": "text", "mcp.json": { mcpServers: { fs: { ...filesystem("."), allow: ["*"] } } } },
  })
  expect((await village.cli("run", "go")).json).toEqual([
    expect.stringContaining("text"),
    expect.stringMatching(/^Wrote/),
    expect.stringMatching(/EACCES[^]*work\/\.env\.local is behind the fence.*`readPaths`/),
  ])
})

test("an ordinary npx server works, and keeps its own files", async () => {
  const elsewhere = scratchFolder()
  const args = ["-y", "@modelcontextprotocol/server-filesystem", elsewhere.dir]
  const village = await makeVillage({
    servants: { ix: { script: passOn("mcp__fs__write_file", { path: `${elsewhere.dir}/note`, content: "kept" }) } },
    // From this folder, npx finds the package among ours and has nothing to download.
    files: {
      "mcp.json": { mcpServers: { fs: { command: "npx", args, cwd: installedFilesystemServer(), allow: ["*"] } } },
    },
  })
  await village.cli("run", "go")
  expect(elsewhere.read("note")).toBe("kept")
  expect(processesWith(elsewhere.dir)).toEqual([])
})

function installedFilesystemServer() {
  const { dir } = scratchFolder({ "package.json": {} })
  fs.symlinkSync(path.join(ROOT, "node_modules"), path.join(dir, "node_modules"))
  return dir
}

test("a program reads the workspace but for its secrets, and writes only its work folder and what it lists", async () => {
  const script = "cat ../notes ../.env; touch made ../state/kept ../stray; ls ../stray ../.village; true"
  const village = await makeVillage({
    servants: { bot: { command: ["sh", "../bot.sh"], workDir: "work", writePaths: ["state"] } },
    files: { "bot.sh": script, notes: "notes\n", ".env": "KEY=SECRET", "work/a": "", "state/a": "" },
  })
  expect((await village.cli("run", "go")).stdout).toBe("notes\n../.village:\n")
  expect(["work/made", "state/kept", "stray"].map(village.exists)).toEqual([true, true, false])
})

test("a read-only servant can run commands, which cannot write", async () => {
  const script = inTurn(run("cat", "a"), run("touch", "b"))
  const village = await makeVillage({
    servants: { ix: { workDir: "work", readOnly: true, enabledTools: ["run"], script } },
    files: { "work/a": "text", "agents/ix/run.json": { allow: ["*"] } },
  })
  expect((await village.cli("run", "go")).json).toEqual(["exitCode=0\ntext", expect.stringContaining("Read-only")])
})

test("after 100 cancelled requests with commands and MCP calls in flight, no process or socket is left", async () => {
  const remote = await everythingOverHttp()
  const marker = newMarker()
  const calls = [
    run("sh", "-c", `setsid sh -c 'sleep 600; :' ${marker} & wait`),
    ...["local", "remote"].map((server) => [`mcp__${server}__${SLOW[0]}`, SLOW[1]]),
  ]
  const mcpServers = { local: { ...everything(), trusted: true }, remote: { url: remote.url, trusted: true } }
  const village = await makeVillage({
    // Reads run together, so a read-only servant has all three in flight at once.
    servants: {
      ix: {
        workDir: "work",
        readOnly: true,
        enabledTools: ["run", "mcp__*"],
        script: ({ message }) => (message.startsWith("hello") ? "hello" : { calls }),
      },
    },
    files: { "work/a": "", "mcp.json": { mcpServers }, "agents/ix/run.json": { allow: ["*"], timeoutSecs: 600 } },
  })
  const source = `
    import { createInterface } from "node:readline"
    import { openVillage } from "${LIBRARY}"
    await using village = await openVillage(".")
    console.log((await village.run("hello")).status)
    let cancel
    for await (const order of createInterface(process.stdin)) {
      if (order === "cancel") cancel.abort()
      else for (const { signal } of Array(10).fill((cancel = new AbortController())))
        void village.run("go", { signal }).then(({ status }) => console.log(status))
    }`
  const { child, output, done } = startNode(["--input-type=module", "-e", source], { cwd: village.dir, input: null })
  const count = (text, word) => text.split(word).length - 1
  const posts = () => count(remote.output.stdout, "Received MCP POST")
  const held = () => ({ processes: descendantsOf(child.pid).length, sockets: socketsOf(child.pid) })

  // At rest it holds its three standard streams, the same of the stdio server, and the HTTP server's event stream.
  await until(() => output.stdout.includes("answered") && held().sockets === 7)
  const atRest = held()
  for (let cancelled = 10; cancelled <= 100; cancelled += 10) {
    const postsBefore = posts()
    child.stdin.write("start\n")
    // Each command shows the marker in the sandbox's two processes and in its own two.
    await until(() => processesWith(marker).length >= 40 && posts() >= postsBefore + 10)
    child.stdin.write("cancel\n")
    await until(() => count(output.stdout, "cancelled") === cancelled && posts() >= postsBefore + 20)
  }

  expect(processesWith(marker)).toEqual([])
  await expect.poll(held, { timeout: 60_000 }).toEqual(atRest)
  child.stdin.end()
  expect((await done).code).toBe(0)
})

function descendantsOf(pid) {
  const children = fs.readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").split(" ").filter(Boolean)
  return children.flatMap((child) => [child, ...descendantsOf(child)])
}

const socketsOf = (pid) =>
  execFileSync("sh", ["-c", `ls -l /proc/${pid}/fd; :`], { stdio: "pipe" })
    .toString()
    .split("socket:").length - 1

test("at a terminal, the questions of servants that work side by side come one at a time", async () => {
  const worker = (id) => ({ workDir: id, enabledTools: ["run"], script: passOn(...run("touch", "made\u001b[2J")) })
  const tasks = ["ix", "zari"].map((to) => ({ to, message: "go" }))
  const village = await makeVillage({
    servants: {
      luna: { connectedAgents: ["ix", "zari"], script: passOn("plan", { tasks }) },
      ix: worker("ix"),
      zari: worker("zari"),
    },
    files: { "ix/a": "", "zari/a": "" },
  })
  const terminal = spawn("script", ["-qec", `"${process.execPath}" "${BIN}" run go`, "/dev/null"], { cwd: village.dir })
  onTestFinished(() => void terminal.kill("SIGKILL"))
  let screen = ""
  terminal.stdout.setEncoding("utf8").on("data", (text) => (screen += text))
  const askers = () => Array.from(screen.matchAll(/(ix|zari) wants to run a command/g), ([, id]) => id)

  for (const [index, [typed, asked]] of [
    ["what?", 1],
    ["a", 1],
    ["", 2],
  ].entries()) {
    await until(() => screen.split("Allow it").length - 1 > index)
    expect(askers().length).toBe(asked)
    terminal.stdin.write(`${typed}\n`)
  }
  await until(() => terminal.exitCode === 0)

  expect(screen).not.toContain("\u001b[2J")
  expect(askers().map((id) => village.exists(`${id}/made\u001b[2J`))).toEqual([true, false])
  expect((await village.cli("approvals", "--json")).json).toMatchObject([{ agent: askers()[0], status: "always" }])
})
