import { expect, test } from "vitest"
import { callTool, passOn } from "./support/replies.ts"
import { linesOf, makeVillage } from "./support/village.ts"

/** Makes the calls one after another, and answers with their results as JSON. */
const inTurn =
  (...calls) =>
  ({ results }) =>
    results.length < calls.length ? callTool(...calls[results.length]) : JSON.stringify(results)

test("a servant finds a bug, fixes it and shows the change", async () => {
  const script = inTurn(
    ["fd", { pattern: "*.js" }],
    ["grep", { pattern: "a - b" }],
    ["file", { op: "copy", path: "src/add.js", to: "before.js" }],
    ["sd", { path: "src/add.js", pattern: "a - b", replacement: "a + b", apply: true }],
    ["diff", { old_path: "before.js", new_path: "src/add.js" }],
    ["file", { op: "remove", path: "before.js" }],
    ...["json", "toml", "yaml"].map((type) => [
      "yq",
      { path: `a.${type}`, op: "set", key: "v", value: 2, apply: true },
    ]),
  )
  const v = await makeVillage({
    servants: { ix: { workDir: "work", script } },
    files: {
      "work/src/add.js": "export const add = (a, b) => a - b\r\n",
      "work/a.json": '{ "v": 1 } // kept',
      "work/a.toml": "v = 1 # kept",
      "work/a.yaml": "v: 1 # kept",
    },
  })
  const [found, matched, , , diff] = JSON.parse((await v.cli("run", "fix it")).stdout)
  expect([found, matched]).toEqual(["src/add.js", "src/add.js:1:export const add = (a, b) => a - b"])
  expect(diff).toContain("+export const add = (a, b) => a + b")
  expect([v.read("work/src/add.js"), v.exists("work/before.js")]).toEqual([
    "export const add = (a, b) => a + b\r\n",
    false,
  ])
  const settings = ["json", "toml", "yaml"].map((type) => v.read(`work/a.${type}`))
  expect(settings).toEqual(['{ "v": 2 } // kept', "v = 2 # kept", "v: 2 # kept"])
})

test("each refusal by the fence is a tool result and a log line, and no key reaches the model", async () => {
  const refused = [
    ["file", { op: "write", path: "notes/../judges/new/judge.toml", content: "" }],
    ["file", { op: "read", path: "../outside" }],
    ["sd", { path: "world.json", pattern: "ix", replacement: "x", apply: true }],
    ["yq", { path: "world.json", op: "set", key: "maxHops", value: 99, apply: true }],
    ["grep", { pattern: ".", path: ".env" }],
    ["fd", { pattern: "", path: ".village" }],
    ["diff", { old_path: ".env", new_path: "world.json" }],
  ]
  const script = inTurn(
    ...refused,
    ["grep", { pattern: "KEY", all: true }],
    ["rag", { query: "KEY" }],
    ["file", { op: "read", path: "missing" }],
  )
  const v = await makeVillage({
    servants: { ix: { workDir: ".", ragSources: ["."], script } },
    files: { ".env": "KEY=sesame" },
  })
  const world = v.read("world.json")
  const { stdout, stderr } = await v.cli("run", "go", "--log")
  expect(JSON.parse(stdout).filter((result) => result.includes("Refused: "))).toHaveLength(refused.length)
  expect(linesOf(stderr, "fence refused").map((line) => /name=(\w+)/.exec(line)[1])).toEqual(
    refused.map(([name]) => name),
  )
  expect([v.read("world.json"), v.exists("judges")]).toEqual([world, false])
  expect(JSON.stringify(v.chats)).not.toContain("sesame")
})

test("a read-only servant can preview a change but not make it", async () => {
  const sd = { path: "a", pattern: "old", replacement: "new" }
  const script = inTurn(["sd", sd], ["sd", { ...sd, apply: true }], ["file", { op: "remove", path: "a" }])
  const v = await makeVillage({ servants: { ix: { workDir: ".", readOnly: true, script } }, files: { a: "old" } })
  expect(JSON.parse((await v.cli("run", "go")).stdout)[0]).toContain("+new")
  expect(v.read("a")).toBe("old")
})

test("a servant with sources and no work folder gets rag and no file tool", async () => {
  const v = await makeVillage({
    servants: { ix: { ragSources: ["手引き"], script: passOn("rag", { query: "返品の期限" }) } },
    files: { "手引き/返品.md": "商品の返品期限は三十日です。" },
  })
  expect((await v.cli("run", "go")).stdout).toBe("手引き/返品.md:1\n商品の返品期限は三十日です。\n")
  expect(v.chats[0].tools.filter((name) => ["rag", "file", "remember"].includes(name))).toEqual(["rag"])
})

test("what a servant remembers is in its prompt for the next request, in the same process too", async () => {
  const v = await makeVillage({
    servants: { ix: { enabledTools: ["remember"], script: passOn("remember", { text: "Ship on Tuesdays." }) } },
  })
  await v.library('const v = await openVillage("."); await v.run("one"); await v.run("two"); await v.close()')
  expect(v.read("agents/ix/Memory.md")).toBe("- Ship on Tuesdays.\n")
  expect(v.chats.map(({ system }) => system.includes("Ship on Tuesdays."))).toEqual([false, false, true, true])
})

test("identical appends all run, and a write lets a read be made twice more", async () => {
  const append = ["file", { op: "append", path: "log", content: "x" }]
  const read = ["file", { op: "read", path: "a" }]
  const script = inTurn(read, read, append, append, append, read, read, read)
  const v = await makeVillage({ servants: { ix: { workDir: ".", script } }, files: { a: "A" } })
  const results = JSON.parse((await v.cli("run", "go")).stdout)
  expect([v.read("log"), ...results.slice(-3)]).toEqual(["xxx", "A", "A", expect.stringContaining("repeated")])
})

test("null is an argument left out, in tools that are not about files too", async () => {
  const script = inTurn(["blackboard", { op: "list", name: null, skip: null }])
  const v = await makeVillage({ servants: { ix: { script } } })
  expect(JSON.parse((await v.cli("run", "go")).stdout)).toEqual(["The blackboard is empty."])
})

test("writers get edit by default, and take the arguments that other agents' tools have", async () => {
  const script = inTurn(
    ["grep", { pattern: "A - B", include: "*.js", "-i": true }],
    ["edit", { file_path: "add.js", old_string: "a - b", new_string: "a + b" }],
    ["file", { op: "read", path: "add.js", numbered: true }],
  )
  const v = await makeVillage({
    servants: { ix: { workDir: "work", script }, scout: { workDir: "work", readOnly: true } },
    files: { "work/add.js": "a - b\n" },
  })
  expect(JSON.parse((await v.cli("run", "fix it")).stdout)).toEqual([
    "add.js:1:a - b",
    "1 replacement. Written to add.js.\n--- add.js\n+++ add.js\n@@ -1 +1 @@\n-a - b\n+a + b",
    "1\ta + b\n",
  ])
  await v.cli("run", "--to", "scout", "look")
  expect(v.chatsOf("scout")[0].tools).not.toContain("edit")
})

test("a library's own tool wins over a built-in one of its name", async () => {
  const names = ["edit", "http", "bash", "skill"]
  const script = inTurn(...names.map((name) => [name, {}]))
  const v = await makeVillage({
    servants: {
      ix: { workDir: ".", http: [{ url: "https://example.com/*" }], skills: ["skills"], enabledTools: names, script },
    },
    files: { "skills/a/SKILL.md": "A skill" },
  })
  const { stdout } = await v.library(`
    const own = (name) => [name, { description: name, parameters: { type: "object" }, run: () => "own " + name }]
    const village = await openVillage(".", { tools: Object.fromEntries(${JSON.stringify(names)}.map(own)) })
    console.log((await village.run("go")).answer)
    await village.close()`)
  expect(JSON.parse(stdout)).toEqual(names.map((name) => `own ${name}`))
})
