// These turn the sandbox off, so that they need nothing installed. fence.sandbox.test.ts has it on.
import { describe, expect, test } from "vitest"
import { until } from "./support/command.ts"
import { desk } from "./support/desk.ts"
import { newMarker, processesWith } from "./support/processes.ts"
import { callTool, inTurn, passOn } from "./support/replies.ts"
import { makeVillage } from "./support/village.ts"

const runner = (script, keys = {}) => ({ script, workDir: ".", enabledTools: ["run"], sandbox: false, ...keys })
const run = (command, ...args) => ["run", { command, args }]

describe("the run tool", () => {
  test("is offered only to a servant that names it and has a work folder", async () => {
    const servants = { a: { workDir: "." }, b: { enabledTools: ["run"] }, c: runner() }
    const village = await makeVillage({ servants })
    for (const id of ["a", "b", "c"]) await village.cli("run", "--to", id, "hello")
    expect(village.chats.map(({ tools }) => tools.includes("run"))).toEqual([false, false, true])
  })

  test("gives the exit code and output, refuses what is denied, and stops at the timeout", async () => {
    const script = inTurn(
      run("sh", "-c", "echo out; echo err >&2; exit 2"),
      run("touch", "denied"),
      run("sleep", "600"),
      ["run", { command: "echo a > b" }],
    )
    const rules = (timeoutSecs) => ({ allow: ["*"], deny: ["touch *"], timeoutSecs })
    const village = await makeVillage({
      servants: {
        ix: runner((call) => {
          village.write("agents/ix/run.json", rules(call.results.length === 2 ? 0.05 : 60))
          return script(call)
        }),
      },
    })
    expect((await village.cli("run", "go")).json).toEqual([
      "exitCode=2\nout\n[stderr]\nerr",
      expect.stringContaining("denied in agents/ix/run.json"),
      expect.stringContaining("timed out after 0.05 s"),
      expect.stringContaining("no shell"),
    ])
    expect(village.exists("denied")).toBe(false)
  })

  test("a broken run.json allows nothing, and check says where it is broken", async () => {
    const files = { "agents/ix/run.json": '{ "allow": ["*"], "denny": ["touch *"] }' }
    const village = await makeVillage({ servants: { ix: runner(passOn(...run("touch", "x"))) }, files })
    await village.cli("run", "go")
    expect(village.exists("x")).toBe(false)
    const { code, stderr } = await village.cli("check")
    expect([code, stderr]).toEqual([2, expect.stringMatching(/agents\/ix\/run.json:1:19.*did you mean `deny`/s)])
  })

  test("check and doctor say what will not work as hoped, and what is outside the fence", async () => {
    const servants = {
      ix: runner(undefined, { env: ["MISSING"] }),
      bot: { command: ["no-such-program"], sandbox: false },
    }
    const village = await makeVillage({ servants, files: { "agents/ix/run.json": { deny: ["git push*"] } } })
    const { code, json } = await village.cli("check", "--json")
    expect([code, ...json.warnings.map(({ message }) => message)]).toEqual([
      0,
      "`git push*` matches only a real `*`",
      "`ix` needs MISSING, which is not set",
      "`bot` runs `no-such-program`, which was not found",
    ])
    expect((await village.cli("doctor")).stdout).toContain("servant `ix`: its commands run outside the fence")
  })
})

describe("a servant that is a program", () => {
  const program = (script, keys = {}) => ({ command: ["sh", "-c", script], sandbox: false, ...keys })

  test("reads the message on standard input, and answers on standard output", async () => {
    const village = await makeVillage({ servants: { bot: program("tr a-z A-Z; echo") } })
    expect((await village.cli("run", "--json", "shout 日本語")).json).toMatchObject({
      status: "answered",
      answer: "SHOUT 日本語",
      usage: { spend: 0 },
    })
  })

  test("runs the workspace's script in its work folder, which is made if it is missing", async () => {
    const bot = { command: ["sh", "bot.sh"], workDir: "work", sandbox: false }
    const village = await makeVillage({ servants: { bot }, files: { "bot.sh": 'basename "$PWD"' } })
    expect((await village.cli("run", "go")).stdout).toBe("work\n")
    village.write("work/bot.sh", "echo planted")
    expect((await village.cli("run", "go")).stdout).toBe("work\n")
  })

  test("keeps nobody from its work folder while it runs", async () => {
    const write = passOn("file", { op: "write", path: "go", content: "" })
    const village = await makeVillage({
      servants: {
        bot: program("touch started; until test -e go; do sleep 0.05; done; echo done", { workDir: "." }),
        ix: { workDir: ".", script: (call) => until(() => village.exists("started")).then(() => write(call)) },
      },
    })
    const { json } = await village.library(`
      await using village = await openVillage(".")
      const [bot] = await Promise.all(["bot", "ix"].map((to) => village.run("go", { to })))
      console.log(JSON.stringify(bot))`)
    expect(json.answer).toBe("done")
  })

  test("can be a judge's target, and is told the sender and the verdict", async () => {
    const village = await makeVillage(desk({ servants: { ix: program("tee heard") } }))
    await village.cli("run", "help")
    expect(village.read("heard")).toMatch(/^\[Sender: Luna\]\nI was charged twice\n\n\[Judgment: Desk → topic=billing/)
  })

  test("gets the variables that it lists, which its failure does not repeat", async () => {
    const village = await makeVillage({
      servants: { bot: program('echo "bad key $ITS_KEY$OTHER" >&2; exit 7', { env: ["ITS_KEY"] }) },
      files: { ".env": "ITS_KEY=sk-its-own-key\nOTHER=other" },
    })
    const { code, json } = await village.cli("run", "--json", "go")
    expect([code, json.error]).toEqual([
      1,
      "bot could not answer: its program ended with exit code 7: bad key [hidden]",
    ])
  })

  test("must meet the request's schema", async () => {
    const village = await makeVillage({
      servants: { bot: program("head -1") },
      files: { "schema.json": { type: "object", required: ["n"] } },
    })
    const send = async (message) => (await village.cli("run", "--json", "--schema", "schema.json", message)).json
    expect((await send('{"n":1}')).output).toEqual({ n: 1 })
    expect((await send("{}")).status).toBe("failed")
  })

  test("is ended, with all that it started, at askTimeoutSecs", async () => {
    const marker = newMarker()
    const village = await makeVillage({
      servants: { bot: program(`sh -c 'sleep 600; :' ${marker} & wait`) },
      world: { askTimeoutSecs: 0.5 },
    })
    expect((await village.cli("run", "--json", "go")).json.status).toBe("timeout")
    expect(processesWith(marker)).toEqual([])
  })

  test("is not run again after a crash", async () => {
    const village = await makeVillage({
      servants: {
        luna: {
          connectedAgents: ["bot"],
          script: ({ results }) => results[0] ?? callTool("ask_bot", { message: "go" }),
        },
        bot: program("echo ran >> log; sleep 600"),
      },
    })
    const first = village.start(["run", "go"])
    await until(() => village.exists("log"))
    first.child.kill("SIGKILL")
    await first.done
    const { json } = await village.library(`
      await using village = await openVillage(".")
      console.log(JSON.stringify(await village.resume()))`)
    expect(json).toMatchObject([{ answer: expect.stringContaining("the outcome is unknown") }])
    expect(village.read("log")).toBe("ran\n")
  })
})
