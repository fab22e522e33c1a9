import { describe, expect, test } from "vitest"
import { limits } from "../packages/core/src/limits.ts"
import { until } from "./support/command.ts"
import { desk, deskAnswers } from "./support/desk.ts"
import { scratchFolder } from "./support/folder.ts"
import { callTool, hang, passOn, respond, type Script } from "./support/replies.ts"
import { linesOf, makeVillage } from "./support/village.ts"

const withLuna = (script: Script, model = {}) => makeVillage({ servants: { luna: { script } }, model })

test("a piped run prints the answer alone, and nothing on standard error", async () => {
  const village = await makeVillage(desk())
  expect(await village.cli("run", "Help")).toEqual({ code: 0, stdout: "ix answers\n", stderr: "" })
})

test("--json prints one object with the result, the routes and the usage", async () => {
  const village = await makeVillage(desk())
  expect((await village.cli("run", "--json", "--stream", "Help")).json).toMatchObject({
    request: expect.any(String),
    status: "answered",
    answer: "ix answers",
    routes: [{ judge: "desk", rule: 2, to: ["ix"] }],
    usage: { inputTokens: 150, outputTokens: 15 },
  })
})

test("-w names the workspace before or after the command", async () => {
  const village = await makeVillage()
  const { dir: cwd } = scratchFolder()
  for (const args of [
    ["-w", village.dir, "run", "Hi"],
    ["run", "Hi", "--workspace", village.dir],
  ]) {
    expect((await village.start(args, { cwd }).done).stdout).toBe("luna answers\n")
  }
})

test("- reads standard input, alone or after a message", async () => {
  const village = await makeVillage()
  await village.start(["run", "-"], { input: "\uFEFFpiped" }).done
  await village.start(["run", "Review this", "-"], { input: "a diff" }).done
  expect(village.chats.map(({ message }) => message)).toEqual([
    expect.stringMatching(/(^|\n)piped/),
    expect.stringContaining("Review this\n\na diff"),
  ])
})

test("a named conversation keeps its history between runs, and others do not see it", async () => {
  const village = await makeVillage()
  await village.cli("run", "--conversation", "trip", "To Kyoto")
  await village.cli("run", "--conversation", "trip", "When?")
  await village.cli("run", "When?")
  expect(village.chats.map(({ body }) => JSON.stringify(body).includes("Kyoto"))).toEqual([true, true, false])
})

test("an answer's control sequences reach a pipe unchanged", async () => {
  const text = "\x1b[2Jplain\r\n"
  expect((await (await withLuna(() => text)).cli("run", "Hi")).stdout).toBe(text)
})

test("--stream prints the answer once, and not what a delegate writes", async () => {
  const village = await makeVillage({
    servants: {
      luna: {
        connectedAgents: ["ix"],
        script: ({ results }) => (results.length ? { text: ["All ", "done"] } : callTool("ask_ix", { message: "Go" })),
      },
      ix: {},
    },
  })
  expect((await village.cli("run", "--stream", "Hi")).stdout).toBe("All done\n")
  expect(village.chats[0]?.body.stream).toBe(true)
})

test("--stream prints a bundle, which no model writes", async () => {
  const village = await makeVillage(desk({ decide: () => deskAnswers("both") }))
  const { stdout } = await village.cli("run", "--stream", "--to", "desk", "Hi")
  expect(stdout).toBe("## ix (Ix)\nix answers\n\n## zari (Zari)\nzari answers\n")
})

test("--work-dir is from the current folder, and replaces a servant's own", async () => {
  const script = passOn("file", { op: "read", path: "note.txt" })
  const village = await makeVillage({ servants: { luna: { workDir: ".", script } } })
  const { dir: cwd } = scratchFolder({ "project/note.txt": "from the project" })
  const { stdout } = await village.start(["run", "-w", village.dir, "--work-dir", "project", "Hi"], { cwd }).done
  expect(stdout).toContain("from the project")
})

test("--schema gives the answer parsed", async () => {
  const village = await withLuna(() => '{"total": 3}')
  village.write("sum.json", { type: "object", properties: { total: { type: "number" } }, required: ["total"] })
  expect((await village.cli("run", "--schema", "sum.json", "--json", "Add")).json.output).toEqual({ total: 3 })
})

test("a Japanese village frames its messages in Japanese", async () => {
  const village = await makeVillage(
    desk({
      servants: {
        luna: { name: "ルナ", connectedAgents: ["desk"], script: passOn("judge_desk", { message: "請求" }) },
      },
      decide: () => deskAnswers("both"),
      world: { language: "ja", judges: [{ id: "desk", name: "受付" }] },
      files: { "Ordinance.md": "\uFEFF丁寧に。\r\n短く。\r\n" },
    }),
  )
  expect((await village.cli("run", "助けて")).stdout).toMatch(/^## ix（Ix）\n/)
  const [ix] = village.chatsOf("ix")
  expect(ix?.message).toContain("【送り手: ルナ】\n請求\n\n［判断: 受付 → topic=both(0.85) angry=0.10］")
  expect(ix?.system).toContain("丁寧に。\n短く。")
})

describe("the exit code", () => {
  test("is 1 when the model fails, with no stack trace and no key in the provider's words", async () => {
    const village = await withLuna(() => respond(401, { error: { message: "bad key sk-echoed" } }))
    const { code, stdout, stderr } = await village.cli("run", "Hi")
    expect([code, stdout]).toEqual([1, ""])
    expect(stderr).toMatch(/^failed: .*luna/)
    expect(stderr).not.toMatch(/sk-echoed|\n\s+at /)
  })

  test("is 3 at the timeout and when the budget is spent", async () => {
    const village = await withLuna(hang)
    expect((await village.cli("run", "--timeout", "0.2", "Hi")).code).toBe(3)
    expect((await village.cli("run", "--budget", "1", "Hi")).code).toBe(3)
  })

  test("is 4 when a judge that got the request cannot decide", async () => {
    const village = await makeVillage(desk({ decide: () => respond(401) }))
    expect((await village.cli("run", "--to", "desk", "Hi")).code).toBe(4)
  })

  test("is 130 after Ctrl-C, which aborts the model's call and still prints the result", async () => {
    const village = await withLuna(hang)
    const { child, done } = village.start(["run", "--json", "--log", "Hi"])
    await until(() => village.chats.length)
    child.kill("SIGINT")
    await village.chats[0]?.aborted
    const { code, json, stderr } = await done
    expect([code, json.status]).toEqual([130, "cancelled"])
    expect(linesOf(stderr, "request end")).toEqual([expect.stringContaining("status=cancelled")])
  })

  test("is 130 after Ctrl-C while standard input is still open", async () => {
    const village = await makeVillage()
    const { child, done } = village.start(["run", "-"], { input: null })
    // More than a pipe holds, so the command is reading by the time that it is written.
    await new Promise((written) => child.stdin.write("x".repeat(1 << 20), written))
    child.kill("SIGINT")
    expect((await done).code).toBe(130)
  })

  test("is 0, with nothing said, when the reader of the output goes away", async () => {
    const village = await withLuna(() => "long ".repeat(200_000))
    const { child, done } = village.start(["run", "Hi"])
    child.stdout.destroy()
    expect(await done).toMatchObject({ code: 0, stderr: "" })
  })
})

describe("bad input exits 2, says what to do and calls nothing", () => {
  test.each([
    [["run"], "the message is empty"],
    [["run", "-"], "the message is empty"],
    [["rnu", "Hi"], "run"],
    [["run", "--jsno", "Hi"], "--json"],
    [["run", "--to", "lunar", "Hi"], "`luna`"],
    [["run", "--timeout", "soon", "Hi"], "--timeout"],
    [["run", "--budget", "0", "Hi"], "above 0"],
    [["run", "--max-cost", "1", "Hi"], "PerMtok"],
    [["run", "--work-dir", "nowhere", "Hi"], "there is no folder"],
    [["run", "--schema", "none.json", "Hi"], "none.json: there is no such file"],
    [["run", "-w", "nowhere", "Hi"], "village init"],
    [["logs", "--since", "yesterday"], "30m"],
  ])("%j", async (args, said) => {
    const village = await makeVillage()
    const { code, stdout, stderr } = await village.cli(...args)
    expect([code, stdout, village.chats]).toEqual([2, "", []])
    expect(stderr).toContain(said)
    expect(stderr).not.toMatch(/\n\s+at /)
  })

  test.each([
    ["too large", Buffer.alloc(limits.messageBytes + 1, "a"), "larger than the limit"],
    ["not UTF-8", Buffer.from([0x82, 0xa0]), "not UTF-8"],
  ])("standard input that is %s", async (_, input, said) => {
    const village = await makeVillage()
    expect(await village.start(["run", "-"], { input }).done).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(said),
    })
  })
})
