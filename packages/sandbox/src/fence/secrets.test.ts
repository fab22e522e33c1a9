import { execFileSync } from "node:child_process"
import { expect, test } from "vitest"
import { scratchVillage } from "../../../../tests/support/scratch-village.ts"
import { LOOKALIKES, PRIVATE_KEY, SECRETS } from "../../../../tests/support/secrets.ts"

const REFUSED = /^FENCED .*naming it in `readPaths`/
const read = (v, path) => v.call("file", { op: "read", path })

test.each(Object.keys(SECRETS))("no file tool reads %s, and each says that readPaths opens it", async (path) => {
  const v = scratchVillage({ [path]: SECRETS[path], "plain.json": "{}" })
  v.link("alias.json", path)
  v.hardLink("twin.json", path)
  for (const name of [path, "alias.json", "twin.json"]) {
    const calls = [
      ["file", { op: "read", path: name }],
      ["file", { op: "copy", path: name, to: "elsewhere" }],
      ["sd", { path: name, pattern: "S", replacement: "x" }],
      ["yq", { path: name, op: "get" }],
      ["grep", { path: name, pattern: "S" }],
      ["diff", { old_path: "plain.json", new_path: name }],
    ]
    for (const [tool, args] of calls) expect(await v.call(tool, args), JSON.stringify(args)).toMatch(REFUSED)
  }
  expect(await v.call("file", { op: "move", path, to: "elsewhere" })).toMatch(/^FENCED/)
  expect(await read(scratchVillage({ [path]: SECRETS[path] }, { readPaths: [path] }), path)).toContain("SECRET")
})

test("searches find samples, certificates and source code, and no secret", async () => {
  const v = scratchVillage({ ...SECRETS, ...LOOKALIKES })
  const matches = await v.call("grep", { pattern: "SECRET|OPEN", all: true })
  expect(matches.match(/^[^:]+/gm)).toEqual(Object.keys(LOOKALIKES).sort())
  expect((await v.call("fd", { pattern: "", all: true })).match(/^.*[^/\n]$/gm)).toEqual(Object.keys(LOOKALIKES).sort())
})

test("a folder that holds a secret cannot be copied", async () => {
  const v = scratchVillage(SECRETS)
  for (const path of ["a", "keys", "other"])
    expect(await v.call("file", { op: "copy", path, to: "b" })).toMatch(REFUSED)
})

test("what a link named like a secret leads to is a secret, unless it is a sample", async () => {
  const v = scratchVillage({ "shared/values": "SECRET", "data/token": "SECRET", ".env.example": "OPEN" })
  v.link("apps/web/.env", "../../shared/values")
  v.link("other/.village", "../data")
  v.link("apps/api/.env", "../../.env.example")
  for (const path of ["apps/web/.env", "shared/values", "data/token"]) expect(await read(v, path)).toMatch(REFUSED)
  expect(await read(v, ".env.example")).toBe("OPEN")
})

test("a listed folder opens the keys directly in it, and the work folder opens nothing", async () => {
  const files = { "certs/a.pem": PRIVATE_KEY, "certs/old/b.pem": PRIVATE_KEY, "certs/.env": "", "c.pem": PRIVATE_KEY }
  const v = scratchVillage(files, { readPaths: ["certs", ".", ".."] })
  expect(await read(v, "certs/a.pem")).toContain("SECRET")
  for (const path of ["certs/old/b.pem", "certs/.env", "c.pem"]) expect(await read(v, path)).toMatch(REFUSED)
})

test("a listed name that has become a link opens no other secret", async () => {
  const v = scratchVillage({ ".env.production": "SECRET" }, { readPaths: [".env.test"] })
  v.link(".env.test", ".env.production")
  expect(await read(v, ".env.test")).toMatch(REFUSED)
})

test("readPaths never opens the village's own keys or data", async () => {
  const v = scratchVillage({ ".env": "", ".village/token": "" }, { readPaths: [".env", ".village/token"] })
  for (const path of [".env", ".village/token"]) expect(await read(v, path)).toMatch(/^FENCED .*not even `readPaths`/)
})

test("a servant can write a project's .env, but nothing in another village's data", async () => {
  const v = scratchVillage({ "other/.village/token": "" })
  expect(await v.call("file", { op: "write", path: "app/.env", content: "A=1" })).toMatch(/^Wrote/)
  expect(await v.call("file", { op: "append", path: "other/.village/token", content: "x" })).toMatch(/^FENCED/)
})

test("a work folder that is kept in a folder named .village is used as any other", async () => {
  const v = scratchVillage({ "../.village/work/a": "text" }, { workDir: "../.village/work" })
  await v.call("file", { op: "append", path: "a", content: "!" })
  expect(await read(v, "a")).toBe("text!")
})

test("rag indexes no secret, and nothing that the repository ignores in a source outside the work folder", async () => {
  const files = { "docs/a.md": "apple", "docs/b.private": "apple", "docs/prod.env": "apple", ".env.local": "apple" }
  const v = scratchVillage(
    { ...files, "crawl/c.md": "apple", ".gitignore": "*.private\ncrawl" },
    { workDir: "work", ragSources: ["docs", "crawl", ".env.local"] },
  )
  execFileSync("git", ["init", "-q", v.at(".")])
  expect(await v.call("rag", { query: "apple" })).toMatch(
    /^crawl\/c.md:1\napple\n\ndocs\/a.md:1\napple\n\n\[Not searched: .env.local .*`readPaths`/,
  )
})

test("a repository's hooks are fenced at any depth, and where included settings name them", async () => {
  const v = scratchVillage({
    ".git/config": '[core]\n\tbare = false\n[includeIf "onbranch:main"]\n\tpath = ../team.gitconfig\n',
    "team.gitconfig": "[core]\n\thooksPath = hooks\n",
  })
  v.link("a/b/c/d/.git/hooks", "../../../../../shared")
  for (const path of ["team.gitconfig", "hooks/pre-commit", "shared/pre-push"])
    expect(await v.call("file", { op: "append", path, content: "x" })).toMatch(/^FENCED/)
})
