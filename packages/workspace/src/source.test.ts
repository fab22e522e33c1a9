import fs from "node:fs"
import path from "node:path"
import { expect, it } from "@effect/vitest"
import { judgeStatus } from "@village/core/workspace/judge-status"
import type { Workspace } from "@village/core/workspace/workspace"
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import { DESK } from "../../../tests/support/desk.ts"
import { scratchFolder } from "../../../tests/support/folder.ts"
import { openWorkspace } from "./source.ts"
import { writeTextAtomically } from "./text-file.ts"

const JUDGE = "judges/desk/judge.toml"

const world = (keys = {}, ids = ["ix", "zari"]) => ({
  modelTemplates: [{ id: "main", provider: "local" }],
  decisionModel: { provider: "local" },
  agents: ids.map((id) => ({ id, modelTemplateId: "main" })),
  judges: [{ id: "desk" }],
  ...keys,
})

const CASES = [true, false].map((angry) => JSON.stringify({ message: `${angry}`, answers: { angry } })).join("\n")

const open = Effect.fnUntraced(function* (files = {}, watch = true) {
  const folder = scratchFolder({ "world.json": world(), [JUDGE]: DESK, "judges/desk/cases.jsonl": CASES, ...files })
  const broken: Array<string> = []
  const source = yield* openWorkspace(folder.dir, { watch, onBroken: (file) => broken.push(file) })
  // By its second request, a source relies on its watchers.
  yield* Effect.andThen(source.current, source.current)
  return { ...folder, ...source, broken }
})

const statusOf = (workspace: Workspace) => judgeStatus(workspace, workspace.judges.get("desk")!).status

it.effect("the workspace is the same object until one of its files changes", () =>
  Effect.gen(function* () {
    const { write, current, first } = yield* open()
    write("notes.md", "a servant's work")
    write("world.json", world())
    expect(yield* current).toBe(first)
  }),
)

it.effect("an edit applies to the very next request, in folders that are new too", () =>
  Effect.gen(function* () {
    const { write, current, first, dir } = yield* open()
    write("world.json", world({}, ["ix", "zari", "luna"]))
    expect((yield* current).servants.has("luna")).toBe(true)
    for (const text of ["one", "two", "six"]) {
      write("agents/luna/Construct.md", text)
      expect((yield* current).files["agents/luna/Construct.md"]).toBe(text)
    }
    yield* writeTextAtomically(path.join(dir, "Ordinance.md"), "Be brief.")
    expect((yield* current).files["Ordinance.md"]).toBe("Be brief.")
    expect(first.servants.has("luna")).toBe(false)
  }),
)

it.effect("a broken world.json is reported once and keeps its last good version, while other edits apply", () =>
  Effect.gen(function* () {
    const { write, current, first, broken } = yield* open()
    write("world.json", "{")
    expect(yield* current).toBe(first)
    write("Ordinance.md", "Be brief.")
    expect(yield* current).toMatchObject({ world: first.world, files: { "Ordinance.md": "Be brief." } })
    write("world.json", world({ maxHops: 3 }))
    expect((yield* current).world.maxHops).toBe(3)
    expect(broken).toEqual(["world.json"])
  }),
)

it.effect("a broken judge keeps its last good version, until what it lacked is there", () =>
  Effect.gen(function* () {
    const { write, current, first, broken } = yield* open()
    write(JUDGE, "[questions")
    expect(yield* current).toBe(first)
    write(JUDGE, DESK.replace('["zari"]', '["luna"]'))
    expect(yield* current).toBe(first)
    expect(broken).toEqual([JUDGE, JUDGE])
    write("world.json", world({}, ["ix", "zari", "luna"]))
    expect((yield* current).files[JUDGE]).toContain("luna")
  }),
)

it.effect("disabling a judge, removing its target and deleting its file all apply", () =>
  Effect.gen(function* () {
    const { write, remove, current, broken } = yield* open()
    write("world.json", world({ judges: [{ id: "desk", enabled: false }] }))
    expect(statusOf(yield* current)).toBe("disabled")
    write("world.json", world({}, ["ix"]))
    expect(statusOf(yield* current)).toBe("missing_targets")
    remove("judges")
    expect([statusOf(yield* current), broken]).toEqual(["no_file", []])
  }),
)

it.effect("stored files give back the workspace as it was, and hold nothing of .env", () =>
  Effect.gen(function* () {
    const { write, restore, first } = yield* open({ ".env": "\uFEFFexport MY_KEY='secret' # mine\r\n" }, false)
    write("world.json", world({ maxHops: 3 }))
    expect(Result.getOrThrow(restore(first.files)).world).toEqual(first.world)
    expect([first.env.file.get("MY_KEY"), process.env.MY_KEY]).toEqual(["secret", undefined])
    expect(JSON.stringify(first.files)).not.toContain("secret")
  }),
)

it.effect("a judge's file that is not UTF-8 makes it invalid, and a prompt's stops the village", () =>
  Effect.gen(function* () {
    const utf16 = Buffer.from("\uFEFFtext", "utf16le")
    expect(statusOf((yield* open({ [JUDGE]: utf16 }, false)).first)).toBe("invalid")
    const { message } = yield* Effect.flip(open({ "agents/ix/SKILL.md": utf16 }))
    expect(message).toMatch(/^agents\/ix\/SKILL.md: is not UTF-8/)
  }),
)

it.effect("an atomic write keeps a link and the file's mode, and leaves nothing behind", () =>
  Effect.gen(function* () {
    const { dir, read } = scratchFolder({ real: "old" })
    fs.chmodSync(`${dir}/real`, 0o600)
    fs.symlinkSync("real", `${dir}/link`)
    yield* writeTextAtomically(`${dir}/link`, "new")
    expect([read("real"), fs.statSync(`${dir}/real`).mode & 0o777]).toEqual(["new", 0o600])
    expect(fs.readdirSync(dir).sort()).toEqual(["link", "real"])
  }),
)
