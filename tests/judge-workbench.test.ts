import { expect, test } from "vitest"
import { DESK, desk, deskAnswers } from "./support/desk.ts"
import { respond } from "./support/replies.ts"
import { makeVillage } from "./support/village.ts"

const CASES = "judges/desk/cases.jsonl"
const lines = (...cases) => cases.map((each) => JSON.stringify(each)).join("\n")

/** The model takes a message's first word for its topic, and its second for how angry it is. */
function byWords({ state }) {
  const [topic, angry = 0.1] = state.message.split(" ")
  return topic === "down" ? respond(401) : deskAnswers(topic, Number(angry))
}
const bench = (files, spec) => makeVillage(desk({ decide: byWords, files, ...spec }))

test("try gives every answer and the rule, and delivers nothing", async () => {
  const village = await bench()
  expect((await village.cli("judge", "try", "desk", "both", "--json")).json).toMatchObject({
    outcome: "fanned",
    rule: 4,
    to: ["ix", "zari"],
    answers: { topic: { value: "both", p: 0.85, margin: 0.8 }, angry: { value: 0.1 } },
  })
  expect([village.chats, village.decisions.map(({ state }) => state)]).toEqual([[], [{ message: "both" }]])
})

test("try draws each probability, and says what failed each rule", async () => {
  const { stdout } = await (await bench()).cli("judge", "try", "desk", "outage 0.5")
  expect(stdout).toMatch(/outage +█{17}░{3} +0\.85/)
  expect(stdout).toContain("angry >= 0.8 is false: angry is 0.5")
  expect(stdout).toContain("rule 3 → zari")
})

test("try uses a draft without saving it, and calls nothing for an invalid one", async () => {
  const village = await bench({ "good.toml": DESK.replace("0.8", "0.1"), "bad.toml": DESK.replace("0.8", "8") })
  expect(await village.cli("judge", "try", "desk", "both", "--file", "bad.toml")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("bad.toml:13:18"),
  })
  expect(village.decisions).toEqual([])
  expect((await village.cli("judge", "try", "desk", "both", "--file", "good.toml", "--json")).json.rule).toBe(1)
  expect(village.read("judges/desk/judge.toml")).toBe(DESK)
})

test("try exits 4 when undecided, and 2 with no decision model", async () => {
  const { code, json } = await (await bench()).cli("judge", "try", "desk", "down", "--json")
  expect([code, json]).toMatchObject([4, { outcome: "undecided", rule: "none", to: [], reason: "jev_error" }])
  const keyless = await bench({}, { decide: undefined })
  expect(await keyless.cli("judge", "try", "desk", "both")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("TYPESAFE_API_KEY"),
  })
})

test("test warns when it has read no label, as from a column of another name", async () => {
  const village = await bench({ "cases.csv": "message,route\nbilling,zari\n" })
  const { stderr } = await village.cli("judge", "test", "desk", "--cases", "cases.csv")
  expect(stderr).toContain("no case has an `expect`")
})

test("test exits 1 for a wrong route or an undecided case, and names their lines", async () => {
  const village = await bench({
    [CASES]: lines(
      { message: "billing", expect: { to: ["ix"] }, answers: { topic: "billing" } },
      { message: "outage 0.7", expect: { do: "return" }, answers: { topic: "both" } },
      { message: "down", expect: { do: "return" } },
    ),
  })
  const { code, json } = await village.cli("judge", "test", "desk", "--json")
  expect([code, json]).toMatchObject([
    1,
    { total: 3, passed: 1, questions: { topic: { accuracy: 0.5, calibrationError: 0.35 } } },
  ])
  const { stdout } = await village.cli("judge", "test", "desk")
  expect(stdout).toMatch(/2 +return +zari \(rule 3\) +outage 0.7\n +3 +return +undecided \(jev_error\)/)
  expect(stdout).toMatch(/0.15 to 0.7 +2 +0 +0\n0.75 to 1 +1 +1 +0 +← now/)
})

test("test asks again only when the wording changes, or when told to", async () => {
  const village = await bench({ "cases.csv": "Message;Expect\r\nbilling;ix\r\nboth;zari, ix\r\n" })
  const callsFor = async (text, ...flags) => {
    const before = village.decisions.length
    village.write("judges/desk/judge.toml", text)
    expect((await village.cli("judge", "test", "desk", "--cases", "cases.csv", ...flags)).code).toBe(0)
    return village.decisions.length - before
  }
  expect(await callsFor(DESK)).toBe(2)
  expect(await callsFor(DESK.replace("0.8", "0.9"))).toBe(0)
  expect(await callsFor(DESK.replace("Neither", "None of these"))).toBe(2)
  expect(await callsFor(DESK, "--fresh")).toBe(2)
  expect(await callsFor(DESK, "--repeat", "3")).toBe(6)
})

test("test runs its cases side by side", async () => {
  const both = Promise.withResolvers()
  let waiting = 0
  const decide = () => {
    if (++waiting === 2) both.resolve(deskAnswers())
    return both.promise
  }
  const village = await bench({ [CASES]: lines({ message: "a" }, { message: "b" }) }, { decide })
  expect((await village.cli("judge", "test", "desk", "--json")).json.passed).toBe(2)
})

test("--repeat finds a route that flips", async () => {
  let calls = 0
  const village = await bench(
    { [CASES]: lines({ message: "a" }) },
    { decide: () => deskAnswers(calls++ ? "billing" : "outage") },
  )
  expect((await village.cli("judge", "test", "desk", "--repeat", "3")).stdout).toContain("zari ×1; ix ×2")
})

test.each([
  [undefined, "there is no such file"],
  ["", "there are no cases"],
  ['{ "message": "billing" }\n{ "message": 1 }', "cases.jsonl:2: `message`"],
])("test calls nothing when the cases are %j", async (cases, message) => {
  const village = await bench(cases === undefined ? {} : { [CASES]: cases })
  expect(await village.cli("judge", "test", "desk")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(message),
  })
  expect(village.decisions).toEqual([])
})

const sendToDesk = async (village, message) =>
  (await village.cli("run", "--to", "desk", "--json", message)).json.request

test("replay shows which past requests a draft would move, and calls no model", async () => {
  const village = await bench({
    "draft.toml": DESK.replace("0.8", "0.5"),
    "reworded.toml": DESK.replace("are calm", "are polite"),
  })
  const replay = (...flags) => village.cli("judge", "replay", "desk", ...flags)
  expect((await replay("--json")).json).toMatchObject({ total: 0, changed: 0 })
  const [, cross] = await Promise.all(["billing", "outage 0.6", "down"].map((message) => sendToDesk(village, message)))

  expect((await replay("--json")).json).toMatchObject({ total: 2, changed: 0 })
  expect((await replay("--file", "draft.toml")).stdout).toMatch(new RegExp(`zari +return +1 +${cross}\n`))
  expect((await replay("--file", "reworded.toml", "--json")).json).toMatchObject({
    total: 0,
    skipped: 2,
    reworded: ["angry"],
  })
  expect(village.decisions).toHaveLength(3)
})

test("a past request becomes a case, with the message that the judge was given", async () => {
  const village = await makeVillage(desk({ files: { [CASES]: '{ "message": "unended" }' } }))
  const viaLuna = (await village.cli("run", "--json", "help me")).json.request
  const keep = (...args) => village.cli("judge", "case", "desk", ...args)
  expect((await keep(viaLuna, "--answer", "topic=sales")).code).toBe(2)
  expect((await keep(viaLuna)).stdout).toContain(`${CASES}:2`)
  expect((await keep(viaLuna)).stderr).toContain(`${CASES}:2: this message is a case already`)
  await keep(await sendToDesk(village, "Refund me!"), "--expect", "return", "--answer", "angry=true")
  expect(
    village
      .read(CASES)
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line)),
  ).toEqual([
    { message: "unended" },
    { message: "I was charged twice", expect: { to: ["ix"] } },
    { message: "Refund me!", expect: { do: "return" }, answers: { angry: true } },
  ])
})
