import * as fs from "node:fs"
import { expect, test } from "vitest"
import { until } from "./support/command.ts"
import { serve } from "./support/daemon.ts"
import { DESK, desk } from "./support/desk.ts"
import { passOn } from "./support/replies.ts"
import { linesOf, makeVillage, type TestVillage } from "./support/village.ts"

const JUDGE = "judges/desk/judge.toml"
const TO_ZARI = DESK.replace('to = ["ix"]', 'to = ["zari"]')

const editWorld = (village: TestVillage, keys: object) =>
  village.write("world.json", { ...JSON.parse(village.read("world.json")), ...keys })

test("an edit applies to the next request, while a running one keeps what it started with", async () => {
  const edited = Promise.withResolvers<void>()
  const script = passOn("judge_desk", { message: "help" })
  const luna = {
    connectedAgents: ["desk"],
    script: (call: Parameters<typeof script>[0]) => edited.promise.then(() => script(call)),
  }
  const village = await makeVillage(desk({ servants: { luna }, files: { "agents/ix/Construct.md": "Old words" } }))
  const daemon = await serve(village)
  const running = await daemon.submit("hi")
  village.write(JUDGE, TO_ZARI)
  village.write("agents/ix/Construct.md", "New words")
  editWorld(village, { reception: "ix" })

  expect((await daemon.ask("hi")).from).toBe("ix")
  expect((await daemon.ask("hi", { to: "desk" })).routes[0].to).toEqual(["zari"])
  edited.resolve()
  expect((await daemon.ended(running)).routes[0].to).toEqual(["ix"])
  expect(village.chatsOf("ix").map(({ system }) => /\w+ words/.exec(system)?.[0])).toEqual(["New words", "Old words"])
})

test("a broken edit is logged once and its last good version serves, while other files' edits apply", async () => {
  const village = await makeVillage(desk())
  const { ask, output } = await serve(village, ["--log"])
  const routed = async () => (await ask("hi", { to: "desk" })).routes[0].to
  village.write("world.json", "{ broken")
  village.write(JUDGE, TO_ZARI)
  expect(await routed()).toEqual(["zari"])
  village.write(JUDGE, DESK.replace("== billing", "== biling"))
  expect([await routed(), await routed()]).toEqual([["zari"], ["zari"]])
  village.write(JUDGE, DESK)
  expect(await routed()).toEqual(["ix"])

  await until(() => linesOf(output.stderr, "request end").length === 4)
  expect(linesOf(output.stderr, "reload refused")).toEqual([
    expect.stringContaining("file=world.json"),
    expect.stringContaining(`file=${JUDGE}`),
  ])
  expect(output.stderr).toContain("did you mean `billing`")
  expect(village.read("world.json")).toBe("{ broken")
})

test("a broken edit is reported without waiting for a request", async () => {
  const village = await makeVillage()
  const { output } = await serve(village)
  village.write("world.json", "{ broken")
  await until(() => output.stderr.includes("world.json is broken"))
})

test("a world.json that is deleted is said to be gone, and goes on serving", async () => {
  const village = await makeVillage()
  const daemon = await serve(village)
  fs.rmSync(`${village.dir}/world.json`)
  expect((await daemon.ask("go")).status).toBe("answered")
  await until(() => daemon.output.stderr.includes("world.json: the file is gone"))
})

test("disabling or deleting a judge applies", async () => {
  const village = await makeVillage(desk())
  const { ask } = await serve(village)
  const toDesk = () => ask("hi", { to: "desk" })
  editWorld(village, { judges: [{ id: "desk", enabled: false }] })
  expect((await toDesk()).error.message).toContain("disabled")
  editWorld(village, { judges: [{ id: "desk" }] })
  expect((await toDesk()).status).toBe("answered")
  village.remove("judges/desk")
  expect((await toDesk()).error.message).toContain("no_file")
  await ask("hi")
  expect(village.chatsOf("luna")[0]?.tools).not.toContain("judge_desk")
})
