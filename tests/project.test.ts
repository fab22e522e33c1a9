// A village inside a project: where `init` puts it, which tests it requires, and how commands find it.
import fs from "node:fs"
import path from "node:path"
import { expect, test } from "vitest"
import { startCommand } from "./support/command.ts"
import { scratchFolder } from "./support/folder.ts"

const NODE = { "package.json": { scripts: { test: "node --test" } } }

function repository(files) {
  const folder = scratchFolder({ ".git/HEAD": "", "src/deep/a.txt": "", ...files })
  const cli = (where, ...args) => startCommand(args, { cwd: path.join(folder.dir, where) }).done
  const doctor = async (where, ...args) => (await cli(where, "doctor", "--json", ...args)).json.checks
  const used = async (where, ...args) => path.relative(folder.dir, (await doctor(where, ...args))[0].summary)
  return { ...folder, cli, doctor, used, init: (where = ".") => cli(where, "init", "--template", "coding") }
}

test("the coding template goes in village/ alone, and commands find it from any subfolder", async () => {
  const repo = repository({ ...NODE, "agents/mine.py": "", ".gitignore": "dist\n" })
  expect((await repo.init("src")).stdout).toContain('village run "your request"')
  expect(fs.readdirSync(repo.dir)).toEqual([".git", ".gitignore", "agents", "package.json", "src", "village"])
  expect([fs.readdirSync(`${repo.dir}/agents`), repo.read(".gitignore")]).toEqual([["mine.py"], "dist\n"])
  for (const where of [".", "src/deep", "village/agents"]) expect(await repo.used(where)).toBe("village")
  expect((await repo.init()).code).toBe(2)
  expect((await repo.cli(".", "check", "-w", "src")).code).toBe(2)
})

test.each([
  [NODE, [["npm", "test"]]],
  [{ "tests/test_total.py": "" }, [["python3", "-m", "pytest"]]],
  [{ "pyproject.toml": "", ".venv/bin/python": "" }, [[".venv/bin/python", "-m", "pytest"]]],
  [{ "Cargo.toml": "", "pyproject.toml": "" }, [["cargo", "test"]]],
  [
    { "go.mod": "", "package.json": { scripts: { test: 'echo "Error: no test specified"' } } },
    [["go", "test", "./..."]],
  ],
  [{}, []],
])("a project with %j must pass %j", async (files, checks) => {
  const repo = repository(files)
  await repo.init()
  expect(JSON.parse(repo.read("village/world.json")).gates.completion.checks).toEqual(checks)
})

test("a folder that is named holds the workspace, which still works on the project", async () => {
  const repo = repository(NODE)
  await repo.cli(".", "init", "tools/team", "--template", "coding")
  expect(JSON.parse(repo.read("tools/team/world.json")).agents[0].workDir).toBe("../..")
})

test("doctor notices a test command that does not suit the project, and names the one that does", async () => {
  const repo = repository(NODE)
  await repo.init()
  const verdict = async () => (await repo.doctor(".")).find(({ subject }) => subject === "check `npm test`")
  expect(await verdict()).toMatchObject({ status: "ok" })
  fs.rmSync(`${repo.dir}/package.json`)
  repo.write("go.mod", "")
  expect(await verdict()).toMatchObject({
    status: "warning",
    summary: expect.stringContaining("has no package.json"),
    details: [expect.stringContaining('[["go","test","./..."]]')],
  })
})

test("a workspace that a servant could have planted is not used", async () => {
  const repo = repository(NODE)
  await repo.init()
  const planted = (workDir) => ({ agents: [{ id: "ix", command: ["true"], sandbox: false, workDir }] })
  repo.write("src/village/world.json", planted(".."))
  repo.write("src/world.json", planted("."))
  expect(await repo.used("src/deep")).toBe("village")

  const refused = { code: 2, stderr: expect.stringContaining("could have been written by a servant") }
  repo.write("village/.village/.gitignore", "*")
  expect(await repo.cli("src", "check")).toMatchObject(refused)
  expect(await repo.used("src", "-w", ".")).toBe("src")
  // This one claims the real one as its own work.
  repo.write("world.json", planted("."))
  expect(await repo.cli("src/deep", "check")).toMatchObject(refused)
})

test("the current folder's own workspace is used, and an unrelated one above a repository is not", async () => {
  const world = (workDir) => ({ agents: [{ id: "ix", command: ["true"], workDir }] })
  const repo = repository({ "world.json": world("src"), "src/world.json": world("."), "other/.git/HEAD": "" })
  expect(await repo.used("src")).toBe("src")
  expect(await repo.cli("other", "check")).toMatchObject({ code: 2, stderr: expect.stringContaining("no world.json") })
})
