// A judge on the local decision model, whose cases may not be enough. Nothing here loads that model.
import { expect, test } from "vitest"
import { serve } from "./support/daemon.ts"
import { DESK, desk } from "./support/desk.ts"
import { makeVillage } from "./support/village.ts"

const CASES = "judges/desk/cases.jsonl"
const cases = (...labels) => labels.map((answers, n) => JSON.stringify({ message: `m${n}`, answers })).join("\n")
const TAUGHT = cases({ topic: "billing", angry: true }, { topic: "outage", angry: false })
const world = { reception: "desk", decisionModel: { provider: "local" } }
const onLocal = (files) => makeVillage(desk({ decide: undefined, world, files }))

test.each([
  ["no cases", {}, "none labels it"],
  ["labels of one kind", { [CASES]: cases({ angry: false }, { angry: "no" }) }, "all that label it say false"],
])("a noul with %s makes its judge untaught, for check, doctor and a request", async (_, files, found) => {
  const village = await onLocal(files)
  const { code, json } = await village.cli("check", "--json")
  expect(code).toBe(2)
  expect(json).toMatchObject({
    judges: [{ status: "untaught" }],
    problems: [{ path: "judges/desk/judge.toml", place: { line: 6 }, message: expect.stringContaining(found) }],
  })
  expect((await village.cli("doctor")).code).toBe(2)
  expect(await village.cli("run", "hello")).toMatchObject({ code: 2, stderr: expect.stringContaining("`angry`") })
})

test("a draft that the cases do not teach, or that renames an option which they use, is not saved", async () => {
  const extra = '[questions.size]\ntype = "score"\nask = "How big?"\nlevels = ["Small", "Large"]\n'
  const village = await onLocal({
    [CASES]: TAUGHT,
    "new.toml": extra + DESK,
    "renamed.toml": DESK.replaceAll("outage", "down"),
  })
  const added = await village.cli("judge", "save", "desk", "new.toml")
  expect(added).toMatchObject({ code: 2, stderr: expect.stringMatching(/^new\.toml:1:\d+: .*`size`/) })
  const renamed = await village.cli("judge", "save", "desk", "renamed.toml")
  expect(renamed).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(`${CASES}:2: \`topic\` has no option \`outage\``),
  })
  expect(village.read("judges/desk/judge.toml")).toBe(DESK)
})

test("an option renamed by hand fails check, and a line that is no case only warns, but the judge stays active", async () => {
  const village = await onLocal({ [CASES]: `${TAUGHT}\n{"message": "cut sh` })
  expect((await village.cli("check", "--json")).json).toMatchObject({ ok: true, warnings: [{ path: `${CASES}:3` }] })
  village.write("judges/desk/judge.toml", DESK.replaceAll("outage", "down"))
  expect((await village.cli("check", "--json")).json).toMatchObject({
    judges: [{ status: "active" }],
    problems: [{ path: `${CASES}:2` }],
    warnings: [{ path: `${CASES}:3` }],
  })
  expect((await village.cli("doctor")).code).toBe(2)
})

test("a daemon's judge becomes active once its cases are written", async () => {
  const village = await onLocal({})
  const daemon = await serve(village)
  const status = async () => (await daemon.call("/v1/village")).body.judges[0].status
  expect(await status()).toBe("untaught")
  village.write(CASES, TAUGHT)
  expect(await status()).toBe("active")
})
