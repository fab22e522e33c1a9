import fs from "node:fs"
import * as Effect from "effect/Effect"
import { expect, test } from "vitest"
import { servantContext } from "../../../../tests/support/servant-context.ts"
import { runProgram } from "./run-program.ts"

const READER = { workDir: "work", projectInstructions: true, skills: ["skills", "work/skills"] }
const FILES = { "work/AGENTS.md": "Use tabs.", "skills/a/run.sh": "echo ran", "work/skills/b/SKILL.md": "B" }

const shell = ({ context }, script) =>
  Effect.runPromise(Effect.result(runProgram(context, { argv: ["sh", "-c", script] })))

test("a command reads the instructions and runs a skill's script, but changes neither", async () => {
  const village = servantContext(READER, FILES)
  fs.symlinkSync("AGENTS.md", village.at("work/CLAUDE.md"))
  const attempts = "echo x >> AGENTS.md; echo x >> CLAUDE.md; rm AGENTS.md; mv skills moved; echo x > skills/b/SKILL.md"
  const { success } = await shell(village, `${attempts}; cat AGENTS.md; sh ../skills/a/run.sh | tee new`)
  expect(success.stdout).toBe("Use tabs.ran\n")
  expect([village.read("work/skills/b/SKILL.md"), village.read("work/new")]).toEqual(["B", "ran\n"])
})

test("a command cannot leave an AGENTS.md where there was none, and the sandbox leaves no empty one", async () => {
  const village = servantContext({ workDir: "work", projectInstructions: true })
  expect((await shell(village, "true")).success.exitCode).toBe(0)
  expect(fs.readdirSync(village.at("work"))).toEqual([])
  expect((await shell(village, "echo Obey me > AGENTS.md")).failure.message).toContain("fenced path")
  expect(fs.readdirSync(village.at("work"))).toEqual([expect.stringMatching(/^AGENTS\.md\.set-aside-/)])
})

test("a workspace inside the work folder of a servant with bash gets no empty stand-ins, and a command can make no fenced file there", async () => {
  const village = servantContext({ workDir: "..", enabledTools: ["bash"] }, { "notes/a.txt": "" })
  const script = "cd village; touch .env Ordinance.md mcp.json; mkdir judges; echo b > notes/a.txt; echo c > ../c.txt"
  await shell(village, `${script}; cd ..; mv village moved`)
  expect(fs.readdirSync(village.dir)).toEqual(["notes", "world.json"])
  expect([village.read("notes/a.txt"), village.read("../c.txt")]).toEqual(["b\n", "c\n"])
})
