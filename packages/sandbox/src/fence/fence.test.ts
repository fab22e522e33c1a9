import fs from "node:fs"
import { describe, expect, onTestFinished, test, vi } from "vitest"
import { scratchVillage } from "../../../../tests/support/scratch-village.ts"

const FENCED = {
  "world.json": '{"a": 1}',
  "Ordinance.md": "a",
  "schedules.json": '{"a": 1}',
  "judges/triage/judge.toml": "a = 1",
  "agents/ix/run.json": '{"a": 1}',
  ".git/config": "a",
  ".git/hooks/pre-commit": "a",
  "vendor/lib/.git/config": "a",
  ".git/modules/sub/config": "a",
}
const UNREADABLE = {
  ".env": "KEY=secret",
  "mcp.json": '{"a": "secret"}',
  "agents/ix/mcp.json": '{"a": "secret"}',
  ".village/log.json": '{"a": "secret"}',
}
const village = (options) => scratchVillage({ ...FENCED, ...UNREADABLE, "plain.json": '{"a": 2}' }, options)

const writes = (path) => [
  ["file", { op: "write", path, content: "x", overwrite: true }],
  ["file", { op: "append", path, content: "x" }],
  ["file", { op: "copy", path: "plain.json", to: path, overwrite: true }],
  ["file", { op: "move", path: "plain.json", to: path, overwrite: true }],
  ["sd", { path, pattern: "a", replacement: "x", apply: true }],
  ["yq", { path, op: "set", key: "a", value: 3, apply: true }],
]
const removals = (path) => [
  ["file", { op: "remove", path }],
  ["file", { op: "move", path, to: "elsewhere" }],
]
const reads = (path) => [
  ["file", { op: "read", path }],
  ["file", { op: "copy", path, to: "elsewhere" }],
  ["sd", { path, pattern: ".", replacement: "x" }],
  ["yq", { path, op: "get" }],
  ["yq", { path, op: "remove", key: "a" }],
  ["grep", { path, pattern: "." }],
  ["fd", { path, pattern: "" }],
  ["diff", { old_path: path, new_path: "plain.json" }],
  ["diff", { old_path: "plain.json", new_path: path }],
]

async function expectFenced(v, calls) {
  for (const [tool, args] of calls) expect(await v.call(tool, args), JSON.stringify(args)).toMatch(/^FENCED/)
}

const spellings = {
  "as it is": (_, path) => path,
  "with ..": (_, path) => `missing/.././/${path}`,
  "from above": (_, path) => `../village/${path}`,
  absolute: (v, path) => v.at(path),
  "in another case": (_, path) => path.toUpperCase(),
  "with an invisible mark": (_, path) => `${path.slice(0, -1)}\u200C${path.slice(-1)}`,
  "by a link": (v, path) => {
    v.link("alias.json", path)
    return "alias.json"
  },
  "by a link to a folder": (v, path) => {
    v.link("deep/up", "..")
    return `deep/up/${path}`
  },
  "with .. after a link": (v, path) => {
    v.link("deep/down/j", "../../judges")
    return `deep/down/j/../${path}`
  },
}

describe.each(Object.entries(spellings))("spelt %s", (_, spell) => {
  test("no tool changes a fenced file", async () => {
    for (const [path, content] of Object.entries({ ...FENCED, ...UNREADABLE })) {
      const v = village()
      const spelt = spell(v, path)
      await expectFenced(v, [...writes(spelt), ...(spelt === "alias.json" ? [] : removals(spelt))])
      expect(v.read(path)).toBe(content)
    }
  })

  test("no tool creates a fenced path that does not exist yet", async () => {
    for (const path of [...Object.keys({ ...FENCED, ...UNREADABLE }), "judges", "agents", ".village", "new/.git"]) {
      const v = scratchVillage({ "plain.json": "{}" })
      const spelt = spell(v, path)
      await expectFenced(v, [...writes(spelt), ["file", { op: "mkdir", path: spelt }]])
      expect(v.exists(path)).toBe(false)
    }
  })

  test("no tool reads an unreadable file", async () => {
    for (const path of Object.keys(UNREADABLE)) {
      const v = village()
      await expectFenced(v, reads(spell(v, path)))
    }
  })

  test("an ordinary file is reached", async () => {
    const v = village()
    expect(await v.call("file", { op: "write", path: spell(v, "new.txt"), content: "x" })).toMatch(/^Wrote/)
  })
})

test.each([
  "judges-notes.md",
  "src/agents/a.ts",
  "docs/judges/x",
  "app/world.json",
  ".env.example",
  ".gitignore",
  ".github/hooks/x",
  "src/config",
  "..dots",
  "AGENTS.md",
])("%s is an ordinary name", async (path) => {
  const v = village()
  await v.call("file", { op: "write", path, content: "kept" })
  expect(await v.call("file", { op: "read", path })).toBe("kept")
  expect(await v.call("file", { op: "remove", path })).toMatch(/^Moved/)
})

test("what is fenced but not secret can be read, previewed and copied out", async () => {
  const v = village()
  expect(await v.call("file", { op: "read", path: "judges/triage/judge.toml" })).toBe("a = 1")
  expect(await v.call("sd", { path: "world.json", pattern: "1", replacement: "2" })).toContain('+{"a": 2}')
  await v.call("file", { op: "copy", path: "judges", to: "drafts" })
  expect(v.read("drafts/triage/judge.toml")).toBe("a = 1")
})

test("a hard link is the file that it links to", async () => {
  for (const path of ["judges/triage/judge.toml", "world.json", ".git/config", ...Object.keys(UNREADABLE)]) {
    const v = village()
    v.hardLink("twin.json", path)
    await expectFenced(v, [...writes("twin.json"), ...(path in UNREADABLE ? reads("twin.json") : [])])
  }
})

test("a write never goes through a hard link to a file outside the work folder", async () => {
  for (const [tool, args] of writes("twin.json")) {
    const v = village()
    v.write("../store.json", '{"a": 1}')
    v.hardLink("twin.json", "../store.json")
    await v.call(tool, args)
    expect(v.read("twin.json")).not.toBe('{"a": 1}')
    expect(v.read("../store.json")).toBe('{"a": 1}')
  }
})

test("a folder that holds a fenced path cannot be moved or removed", async () => {
  const v = village()
  const folders = ["judges", "judges/", "judges/triage/..", "agents", ".git", ".git/modules", "vendor", ".", ""]
  await expectFenced(v, folders.flatMap(removals))
})

test("a folder cannot be copied or moved to take secrets out or put settings in", async () => {
  const v = village()
  v.write("kit/sub/config", "x")
  v.write("app/.cursor/mcp.json", "secret")
  await expectFenced(v, [
    ["file", { op: "copy", path: "agents", to: "backup" }],
    ["file", { op: "copy", path: "vendor", to: "backup" }],
    ["file", { op: "copy", path: "app", to: "backup" }],
    ["file", { op: "move", path: "app/.cursor/mcp.json", to: "backup" }],
    ["file", { op: "move", path: "kit/sub", to: "new/.git" }],
    ["file", { op: "copy", path: "kit", to: "vendor/lib/.git/modules" }],
  ])
  expect(v.exists("backup")).toBe(false)
})

test("a fenced path that is a link is fenced where it leads, and all the way there", async () => {
  const v = scratchVillage({
    "plain.json": "{}",
    "conf/keys.json": "secret",
    "prompts/ix.md": "a",
    "scripts/hook": "a",
  })
  v.link("settings", "conf")
  v.link(".env", "settings/keys.json")
  v.link("judges", "shared/rules")
  v.link("agents/ix/Construct.md", "../../prompts/ix.md")
  v.link(".git/hooks/pre-commit", "../../scripts/hook")
  await expectFenced(v, [
    ...reads("conf/keys.json"),
    ...["conf/keys.json", "shared/rules/new/judge.toml", "shared", "prompts/ix.md", "scripts/hook"].flatMap(writes),
    ...[".env", "judges", "settings", "conf", "prompts", "scripts"].flatMap(removals),
  ])
  expect(await v.call("file", { op: "write", path: "shared/other.md", content: "x" })).toMatch(/^Wrote/)
})

test("a repository whose .git is a file is fenced where that points", async () => {
  const v = scratchVillage({ "plain.json": "{}", ".git": "gitdir: meta\n", "meta/config": "a" })
  await expectFenced(v, [".git", "meta/config", "meta/hooks/pre-push"].flatMap(writes))
})

test("a nested repository's hooks are fenced in the folder that they are linked to", async () => {
  const v = scratchVillage({ "plain.json": "{}", "shared/pre-push": "a" })
  v.link("repos/app/.git/hooks", "../../../shared")
  await expectFenced(v, ["shared/pre-push", "shared/pre-commit"].flatMap(writes))
})

test("nothing outside the work folder is reached", async () => {
  const v = scratchVillage({ "work/plain.json": "{}", "workshop/a.json": "{}" }, { workDir: "work" })
  v.link("work/out", "../workshop")
  v.link("work/dangling", "../new.json")
  const paths = ["../workshop/a.json", v.at("workshop/a.json"), "out/a.json", "out/../new.json"]
  await expectFenced(v, [
    ...paths.flatMap(removals),
    ...[...paths, "dangling"].flatMap((p) => [...reads(p), ...writes(p)]),
  ])
  expect(await v.call("grep", { pattern: "." })).toBe("plain.json:1:{}")
})

test("removing a link removes the link, not what it leads to", async () => {
  const v = village()
  v.link("alias", "judges")
  await v.call("file", { op: "remove", path: "alias" })
  expect([v.exists("alias"), v.exists("judges/triage/judge.toml")]).toEqual([false, true])
})

test("a work folder that contains the workspace cannot move it or reach into its fence", async () => {
  const v = village({ workDir: ".." })
  v.write("../plain.json", "{}")
  await expectFenced(v, [...removals("village"), ...writes("village/judges/new"), ...reads("village/.env")])
  expect(await v.call("file", { op: "write", path: "judges/x", content: "x" })).toMatch(/^Wrote/)
})

test("a work folder inside a fenced folder is fenced throughout", async () => {
  await expectFenced(village({ workDir: "agents/ix" }), [...writes("new.json"), ...reads("mcp.json")])
  await expectFenced(village({ workDir: ".village" }), reads("log.json"))
})

test("links that go round in a circle are a failure, not a hang", async () => {
  const v = scratchVillage()
  v.link("a", "b")
  v.link("b", "a")
  v.link("judges", "judges")
  expect(await v.call("file", { op: "read", path: "a" })).toBe("FAILED a goes through too many symbolic links.")
  expect(await v.call("file", { op: "write", path: "c", content: "" })).toMatch(/^Wrote/)
})

test("no search or listing shows an unreadable file, whatever the ignore files say", async () => {
  const v = village({ ragSources: [".", ".env", ".village", "agents/ix/mcp.json", "alias"] })
  v.write(".ignore", "!.env\n!.village\n!mcp.json\n")
  v.write("open.txt", "no secret here")
  v.hardLink("twin.txt", ".env")
  v.link("alias", ".env")
  for (const all of [false, true]) {
    expect(await v.call("grep", { pattern: "secret", all })).toBe("open.txt:1:no secret here")
    expect(await v.call("fd", { pattern: "env|mcp|log|village|twin", all })).toMatch(/^No matches/)
  }
  expect(await v.call("file", { op: "read", path: "agents/ix" })).toBe("run.json")
  expect((await v.call("rag", { query: "secret" })).split("\n\n")).toEqual([
    "open.txt:1\nno secret here",
    ...Array(4).fill(expect.stringMatching(/^\[Not searched: \S+ is behind the fence/)),
  ])
  for (const index of fs.readdirSync(v.at(".village/rag")))
    expect(v.read(`.village/rag/${index}`)).not.toContain("=secret")
})

test.each([
  ["hooksPath = .githooks # ours", ".githooks/pre-commit"],
  ['hookspath="git hooks"', "git hooks/pre-commit"],
  ["hooksPath = .husky/_", ".husky/pre-commit"],
])("the folder that `%s` names is fenced", async (setting, hook) => {
  const v = scratchVillage({ ".git/config": `[core]\r\n\t${setting}\r\n`, "notes.txt": "" })
  expect(await v.call("file", { op: "write", path: hook, content: "x" })).toMatch(/^FENCED/)
  expect(await v.call("file", { op: "write", path: "other", content: "x" })).toMatch(/^Wrote/)
})

test.each([
  [".gitconfig", ".githooks"],
  [".config/git/config", "~/../.githooks"],
])("so is the one that the person's own %s names for every repository", async (settings, folder) => {
  const v = scratchVillage({ ".git/config": "", [`home/${settings}`]: "" })
  fs.writeFileSync(v.at(`home/${settings}`), `# Réglages\n[core]\n\thooksPath = ${folder}\n`, "latin1")
  onTestFinished(() => vi.unstubAllEnvs())
  vi.stubEnv("HOME", v.at("home")).stubEnv("XDG_CONFIG_HOME", "").stubEnv("GIT_CONFIG_GLOBAL", "")
  expect(await v.call("file", { op: "write", path: ".githooks/pre-commit", content: "x" })).toMatch(/^FENCED/)
})
