import { expect, test } from "vitest"
import { callTool, passOn } from "./support/replies.ts"
import { linesOf, makeVillage } from "./support/village.ts"

/** Luna hands the message to Ix, who echoes its first word with a command that is on neither list. */
const twoDeep = (world = {}) =>
  makeVillage({
    servants: {
      luna: {
        connectedAgents: ["ix"],
        script: ({ results, message }) => results[0] ?? callTool("ask_ix", { message: message.split("\n")[0] }),
      },
      ix: {
        workDir: ".",
        enabledTools: ["run"],
        sandbox: false,
        script: ({ results, message }) =>
          results[0] ?? callTool("run", { command: "echo", args: [message.split("\n")[1]] }),
      },
    },
    world,
  })

const ran = async (village, word) => (await village.cli("run", word)).stdout.startsWith("exitCode=0")

test("with nobody to ask, a call is refused at once, and recorded once however often it is made", async () => {
  const village = await twoDeep()
  const first = await village.cli("run", "--log", "word")
  await village.cli("run", "word")
  const { json } = await village.cli("approvals", "--json")
  expect(json).toMatchObject([{ status: "pending", agent: "ix", kind: "command", subject: ["echo", "word"] }])
  expect(first.stdout).toContain(`village approvals allow ${json[0].id}`)
  expect(linesOf(first.stderr, "approval")).toEqual([expect.stringContaining(`id=${json[0].id} answer=pending`)])
  expect(first.stderr).not.toContain("word")
  expect((await village.cli("approvals")).stdout).toMatch(/pending +ix +command +echo word/)
})

test("what is allowed once runs once, and what is always allowed runs until it is taken back", async () => {
  const village = await twoDeep()
  await ran(village, "a")
  const [{ id }] = (await village.cli("approvals", "--json")).json

  await village.cli("approvals", "allow", id)
  expect([await ran(village, "b"), await ran(village, "a"), await ran(village, "a")]).toEqual([false, true, false])

  await village.cli("approvals", "allow", id, "--always")
  expect([await ran(village, "a"), await ran(village, "a")]).toEqual([true, true])

  await village.cli("approvals", "deny", id)
  expect(await ran(village, "a")).toBe(false)
})

test("the deny list holds against an earlier always, and an unknown id settles nothing", async () => {
  const village = await twoDeep()
  await ran(village, "a")
  const [{ id }] = (await village.cli("approvals", "--json")).json
  expect((await village.cli("approvals", "allow", id, "nonsense")).code).toBe(2)
  expect((await village.cli("approvals", "--json")).json[0].status).toBe("pending")

  await village.cli("approvals", "allow", id, "--always")
  village.write("agents/ix/run.json", { deny: ["echo *"] })
  expect(await ran(village, "a")).toBe(false)
})

test("the question reaches the top, and only an always is remembered", async () => {
  const { json } = await (
    await twoDeep()
  ).library(`
    await using village = await openVillage(".")
    const seen = []
    for (const answer of ["no", "once", "always", "no"]) {
      let asked = false
      const result = await village.run("a", { approve: ({ agent, subject }) => ((asked = [agent, ...subject]), answer) })
      seen.push([asked, result.answer.startsWith("exitCode=0")])
    }
    console.log(JSON.stringify(seen))`)
  const asked = ["ix", "echo", "a"]
  expect(json).toEqual([
    [asked, false],
    [asked, true],
    [asked, true],
    [false, true],
  ])
})

test("with planReview, no task is delivered until the plan is allowed, and a once covers only that plan", async () => {
  let message = "first"
  const script = (call) => passOn("plan", { tasks: ["ix", "zari"].map((to) => ({ to, message })) })(call)
  const village = await makeVillage({
    servants: { luna: { connectedAgents: ["ix", "zari"], planReview: true, script }, ix: {}, zari: {} },
  })
  await village.cli("run", "go")
  const [{ id, subject }] = (await village.cli("approvals", "--json")).json
  expect(subject).toEqual(["ix: first", "zari: first"])
  await village.cli("approvals", "allow", id)

  message = "another"
  await village.cli("run", "go")
  expect(village.chatsOf("ix")).toEqual([])
  message = "first"
  expect((await village.cli("run", "go")).stdout).toContain("zari answers")
})

test("a batch says that a row needed an approval", async () => {
  const village = await twoDeep()
  village.write("rows.jsonl", '{"message":"word"}\n')
  expect((await village.cli("batch", "rows.jsonl")).stderr).toContain("ix needed an approval")
})
