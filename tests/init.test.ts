import { execFileSync } from "node:child_process"
import fs from "node:fs"
import { Ajv } from "ajv"
import { parse } from "smol-toml"
import { expect, test } from "vitest"
import { ROOT, startCommand } from "./support/command.ts"
import { DESK } from "./support/desk.ts"
import { type Folder, scratchFolder } from "./support/folder.ts"

const cli = ({ dir }: Folder, ...args: Array<string>) => startCommand(args, { cwd: dir }).done

const translated = fs
  .readdirSync(`${ROOT}/translations/ja`)
  .map((name) => (name === "example" ? [] : ["--template", name]))
const starts = [
  [],
  ...fs.readdirSync(`${ROOT}/templates`).map((name) => ["--template", name]),
  ...translated.map((flags) => [...flags, "--language", "ja"]),
]

test.each(starts.map((flags) => [flags]))(
  "init %j writes a valid village, which its own schemas accept",
  async (flags) => {
    const folder = scratchFolder()
    expect((await cli(folder, "init", "new", ...flags)).code).toBe(0)
    const { json } = await cli(folder, "check", "-w", "new", "--json")
    expect(json.problems).toEqual([])

    const ajv = new Ajv({ strictTuples: false })
    const world = JSON.parse(folder.read("new/world.json"))
    ajv.validate(JSON.parse(folder.read(`new/${world.$schema}`)), world)
    expect(ajv.errors).toBeNull()
    for (const { id } of json.judges) {
      const text = folder.read(`new/judges/${id}/judge.toml`)
      ajv.validate(JSON.parse(folder.read(`new/judges/${id}/${/^#:schema (.+)/.exec(text)?.[1]}`)), parse(text))
      expect(ajv.errors).toBeNull()
    }
  },
)

const WORDS = ["name", "description", "ask", "true_if", "false_if", "note", "reply"]

/** A village's files and settings, with all that a translation may change blanked out. */
function wordless({ dir, read }: Folder) {
  const blank = (key, value) => {
    if (key === "options" || key === "levels") return Object.keys(value)
    return WORDS.includes(key) || key === "language" ? "" : value
  }
  const settings = (name) =>
    name.endsWith(".toml") ? parse(read(name)) : name === "world.json" && JSON.parse(read(name))
  return Object.fromEntries(
    fs.globSync("**", { cwd: dir }).map((name) => [name, JSON.stringify(settings(name), blank)]),
  )
}

test.each(translated.map((flags) => [flags]))(
  "init %j in Japanese differs only in its words, and neither language has a warning",
  async (flags) => {
    const [english, japanese] = [scratchFolder(), scratchFolder()]
    await Promise.all([cli(english, "init", ...flags), cli(japanese, "init", ...flags, "--language", "ja")])
    expect(wordless(japanese)).toEqual(wordless(english))
    expect(JSON.parse(japanese.read("world.json")).language).toBe("ja")
    for (const name of fs.globSync("**/*.{md,toml,jsonl}", { cwd: japanese.dir })) {
      expect(japanese.read(name), name).toMatch(/\p{sc=Hira}/u)
    }
    for (const folder of [english, japanese]) {
      expect(await cli(folder, "check", "--strict")).toMatchObject({ code: 0, stderr: "" })
    }
  },
)

test("init overwrites nothing", async () => {
  const folder = scratchFolder({ "Ordinance.md": "mine" })
  expect((await cli(folder, "init", "--template", "coding")).stderr).toContain("Ordinance.md was there already")
  folder.write("world.json", "edited")
  expect((await cli(folder, "init")).code).toBe(2)
  expect([folder.read("Ordinance.md"), folder.read("world.json")]).toEqual(["mine", "edited"])
})

test.each([
  [undefined, ".env\n.village\n", []],
  ["dist", "dist\n.env\n.village\n", []],
  ["dist\r\n/.env\r\n", "dist\r\n/.env\r\n.village\r\n", [".", "--template", "coding"]],
  [".env/\n# .village\n", ".env/\n# .village\n.env\n.village\n", []],
  [".env\n!.e*\n.village\n", ".env\n!.e*\n.village\n.env\n", []],
])("after init, git ignores the keys and the data, where .gitignore was %j", async (before, after, flags) => {
  const folder = scratchFolder(before === undefined ? {} : { ".gitignore": before })
  const git = (...args: Array<string>) => execFileSync("git", args, { cwd: folder.dir, encoding: "utf8" })
  git("init", "-q")
  expect((await cli(folder, "init", ...flags)).stdout).toContain(".gitignore: added")
  expect(folder.read(".gitignore")).toBe(after)
  expect(git("check-ignore", ".env", ".village/token")).toBe(".env\n.village/token\n")
})

test.each([
  [["--template", "codeing"], /did you mean `coding`/],
  [["--template", "../docs", "--language", "ja"], /no template `..\/docs`.*coding or support/s],
  [["--language", "fr"], /--language.*\ben\b.*\bja\b/s],
  [["--template", "coding", "--language", "ja"], /`coding` is not translated into `ja`.*leave out --language/s],
])("init %j is refused with what to do, and nothing is written", async (flags, error) => {
  const folder = scratchFolder()
  expect(await cli(folder, "init", ...flags)).toMatchObject({ code: 2, stderr: expect.stringMatching(error) })
  expect(fs.readdirSync(folder.dir)).toEqual([])
})

test("the schema of world.json describes every key, and takes null for unset", async () => {
  const { json } = await cli(scratchFolder(), "schema", "world")
  const undescribed = ({ items, properties = {} }: typeof json): Array<string> => [
    ...(items ? undescribed(items) : []),
    ...Object.keys(properties).flatMap((key) => (properties[key].description ? undescribed(properties[key]) : key)),
  ]
  expect(undescribed(json)).toEqual([])
  expect(json.properties.agents.items.properties.maxToolIterations.default).toBe(12)
  const accepts = new Ajv({ strictTuples: false }).compile(json)
  expect(accepts({ agents: [{ id: "ix", workDir: null }], language: null })).toBe(true)
  expect(accepts({ agents: [{ id: "i x" }] })).toBe(false)
})

test("the schema of judge.toml refuses a key that the format lacks", async () => {
  const accepts = new Ajv({ strictTuples: false }).compile((await cli(scratchFolder(), "schema", "judge")).json)
  expect([accepts(parse(DESK)), accepts(parse(DESK.replace("note =", "notes =")))]).toEqual([true, false])
})

test("help and completions name the commands", async () => {
  for (const args of [["--help"], ["--completions", "bash"]]) {
    expect(await cli(scratchFolder(), ...args)).toMatchObject({ code: 0, stdout: expect.stringContaining("doctor") })
  }
})
