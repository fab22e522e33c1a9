import { describe, expect, test } from "vitest"
import { until } from "./support/command.ts"
import { callTool, hang, respond } from "./support/replies.ts"
import { ACCOUNT, FINDINGS, saying } from "./support/verdicts.ts"
import { linesOf, makeVillage } from "./support/village.ts"

/** Makes these calls in turn, and then answers. */
const calling =
  (...calls) =>
  ({ results }) =>
    calls[results.length] ?? "Done."

const COMPLETE = callTool("completion_gate", { ...ACCOUNT, decision: "complete" })
const FIX = callTool("ask_fixer", { message: "Mend it." })
const explore = (claim = FINDINGS.explorer_claim) =>
  callTool("explorer_gate", { ...FINDINGS, explorer_claim: claim, decision: "proceed_to_fix" })

/** A check that counts its runs in work/runs. */
const check = (source = "") => [process.execPath, "-e", `fs.appendFileSync("runs", "x"); ${source}`]
const UNTIL_FIXED = check('process.exitCode = fs.existsSync("fixed") ? 0 : 3')

const workshop = ({ calls = [], mode, checks = [check()], decide = saying(), servants = {}, world = {} }) =>
  makeVillage({
    servants: {
      luna: {
        connectedAgents: ["fixer", "scout"],
        enabledTools: ["completion_gate", "explorer_gate"],
        script: calling(...calls),
      },
      fixer: {
        workDir: "work",
        sandbox: false,
        script: calling(callTool("file", { op: "append", path: "fixed", content: "x" })),
      },
      scout: { workDir: "work", readOnly: true },
      ...servants,
    },
    decide,
    world: { gates: { completion: { mode, checks }, explorer: { mode } }, ...world },
    files: { "work/runs": "" },
  })

const resultsOf = (village) => village.chatsOf("luna").at(-1).results

describe("the completion gate in a village", () => {
  test("is a tool only for a servant that names it", async () => {
    const village = await workshop({ calls: [FIX] })
    await village.cli("run", "go")
    expect(village.chatsOf("luna")[0].tools).toEqual(expect.arrayContaining(["completion_gate", "explorer_gate"]))
    expect(village.chatsOf("fixer")[0].tools.join()).not.toContain("gate")
  })

  test("in active mode marks the request complete, on the runtime's own record of the checks", async () => {
    const forged = callTool("completion_gate", { ...ACCOUNT, verification: "trust me", decision: "complete" })
    const village = await workshop({ mode: "active", calls: [forged] })
    const { json } = await village.cli("run", "--json", "go")
    expect(json.completion).toMatchObject({
      complete: true,
      checks: [{ status: "passed" }],
      gate: { auto_apply: true },
    })
    expect(village.decisions.map(({ state }) => state)).toMatchObject([
      {
        task_summary: "go",
        verification: [expect.stringMatching(/: passed \(exit code 0\)$/)],
        deterministic_pass: true,
      },
    ])
    expect(JSON.stringify(village.decisions)).not.toContain("trust me")
  })

  test("in shadow records the servant's decision first, and shows its verdict only to the person", async () => {
    const told = []
    for (const next_action of ["complete", "retry_fix"]) {
      const village = await workshop({ calls: [COMPLETE], decide: saying({ next_action }) })
      const { stderr, json } = await village.cli("run", "--log", "--json", "go")
      expect(json.completion).toMatchObject({ complete: false, gate: { action: next_action, decided: "complete" } })
      expect(stderr).toMatch(/gate asked: agent=luna gate=completion decided=complete[^]* decision: [^]* gate: /)
      expect((await village.cli("gate", "report", "--json")).json.gates[0].agreed).toBe(
        Number(next_action === "complete"),
      )
      told.push(resultsOf(village)[0])
    }
    expect(told).toEqual([expect.stringContaining("is recorded and stands"), told[0]])
  })

  test.each([
    ["a non-zero exit", check('console.log("total is 3"); process.exitCode = 1'), "failed"],
    ["a failed test behind a clean exit", check('console.log("not ok 1 - total is 3\\n1..1")'), "failed"],
    ["skipped tests", check('console.log("ok 1 - total is 3 # SKIP\\n1..1")'), "unverified"],
  ])("is not complete after %s, whatever the servant and the model would say", async (_, failing, status) => {
    const claimed = callTool("completion_gate", { ...ACCOUNT, deterministic_pass: true, decision: "complete" })
    const village = await workshop({ mode: "active", calls: [claimed], checks: [failing] })
    const { code, json } = await village.cli("run", "--json", "go")
    expect([code, json.status, village.decisions]).toEqual([0, "answered", []])
    expect(json.completion).toMatchObject({
      complete: false,
      checks: [{ status }],
      gate: { reason: "checks_failed" },
      explanation: "All tests pass.",
    })
    expect(resultsOf(village)[0]).toMatch(/\n.*ok 1 - total is 3|\ntotal is 3/)
  })

  test("gives the same verdict to a reworded summary, without asking or checking again", async () => {
    let asked = 0
    const decide = (call) => saying({ next_action: asked++ ? "complete" : "retry_fix" })(call)
    const again = callTool("completion_gate", {
      ...ACCOUNT,
      implementation_summary: "It really is mended.",
      decision: "complete",
    })
    const village = await workshop({ mode: "active", calls: [COMPLETE, again], decide })
    await village.cli("run", "go")
    expect(resultsOf(village)).toEqual([expect.stringContaining("`retry_fix`"), resultsOf(village)[0]])
    expect([asked, village.read("work/runs")]).toEqual([1, "x"])
  })

  test("gives no second try for a write that changes nothing, and one for a write that does", async () => {
    const write = (content) => callTool("file", { op: "write", path: "a.txt", content, overwrite: true })
    const script = calling(write("one"), COMPLETE, write("one"), COMPLETE, write("two"), COMPLETE)
    const luna = { workDir: "work", sandbox: false, enabledTools: ["file", "completion_gate"], script }
    let asked = 0
    const decide = (call) => saying({ next_action: asked++ ? "complete" : "retry_fix" })(call)
    const village = await workshop({ mode: "active", servants: { luna }, decide })
    await village.cli("run", "go")
    const verdicts = resultsOf(village).flatMap((text) => /decided `(\w+)`/.exec(text)?.[1] ?? [])
    expect(verdicts).toEqual(["retry_fix", "retry_fix", "complete"])
  })

  test.each([
    [0, { calls: [FIX] }, 1, true],
    [0, { calls: [COMPLETE, FIX] }, 2, true],
    [1, { calls: [FIX], decide: saying({ next_action: "retry_fix" }) }, 1, false],
    [4, { calls: [FIX], checks: [check("process.exitCode = 1")] }, 0, false],
    [0, { calls: [] }, 0, false],
  ])(
    "in active mode is asked by the runtime about work that has no verdict: exit %i (%#)",
    async (exit, spec, asked, complete) => {
      const village = await workshop({ mode: "active", ...spec })
      const { code, json } = await village.cli("run", "--json", "go")
      expect([code, village.decisions.length, json.completion.complete]).toEqual([exit, asked, complete])
    },
  )

  test("in active mode fails a batch whose row it does not find complete", async () => {
    const village = await workshop({ mode: "active", calls: [FIX], decide: saying({ next_action: "retry_fix" }) })
    village.write("rows.jsonl", '{"message":"go"}\n')
    const { code, stderr } = await village.cli("batch", "rows.jsonl")
    expect([code, stderr]).toEqual([1, expect.stringContaining("rows.jsonl:1: the completion gate")])
  })

  test("does not count the time in checks against the servant or whoever asked it", async () => {
    const fixer = { workDir: "work", sandbox: false, enabledTools: ["completion_gate"], script: calling(COMPLETE) }
    const checks = [check("setTimeout(() => {}, 3500)")]
    const village = await workshop({ calls: [FIX], checks, servants: { fixer }, world: { askTimeoutSecs: 3 } })
    expect((await village.cli("run", "--json", "go")).json).toMatchObject({ status: "answered", partial: false })
  })

  test("runs the checks again after a write", async () => {
    const village = await workshop({ mode: "active", calls: [COMPLETE, FIX, COMPLETE], checks: [UNTIL_FIXED] })
    const { json } = await village.cli("run", "--json", "go")
    expect(resultsOf(village)[0]).toContain("failed (exit code 3)")
    expect([json.completion.complete, village.read("work/runs")]).toEqual([true, "xx"])
  })

  test("counts for nothing once something else is written", async () => {
    const village = await workshop({ calls: [COMPLETE, FIX] })
    const { completion } = (await village.cli("run", "--json", "go")).json
    expect(completion).toMatchObject({ complete: false, checks: [{ status: "unverified", reason: "stale" }] })
    expect(completion).not.toHaveProperty("gate")
  })

  test("lets the work go on when it is unavailable", async () => {
    const village = await workshop({ mode: "active", calls: [COMPLETE], decide: () => respond(500) })
    const { code, stdout, stderr } = await village.cli("run", "go")
    expect([code, stdout, village.decisions.length]).toEqual([0, "Done.\n", 1])
    expect(resultsOf(village)[0]).toContain("orchestrator_review")
    expect(stderr).toContain("completion gate (active): unavailable")
  })

  test("reports a check that nobody ran as unverified, and does not run it", async () => {
    const village = await workshop({})
    const { json } = await village.cli("run", "--json", "go")
    expect(json.completion).toMatchObject({ complete: false, checks: [{ status: "unverified", reason: "missing" }] })
    expect(village.read("work/runs")).toBe("")
  })

  test("keeps its verdict and the checks' record across a crash", async () => {
    let crashed = false
    const reworded = callTool("completion_gate", { ...ACCOUNT, root_cause_summary: "A sign.", decision: "complete" })
    const script = (call) => (call.results.length === 2 && !crashed ? hang() : calling(FIX, COMPLETE, reworded)(call))
    const luna = { connectedAgents: ["fixer"], enabledTools: ["completion_gate"], script }
    const village = await workshop({ mode: "active", servants: { luna } })
    const { child, done } = village.start(["run", "go"])
    await until(() => village.chatsOf("luna").length === 3)
    crashed = child.kill("SIGKILL")
    await done
    const { json } = await village.library(
      'await using v = await openVillage("."); console.log(JSON.stringify(await v.resume()))',
    )
    expect(json).toMatchObject([{ status: "answered", completion: { complete: true } }])
    expect([village.decisions.length, village.read("work/runs")]).toEqual([1, "x"])
  })
})

describe("run --require-complete", () => {
  test.each([
    [0, { calls: [FIX] }, 1],
    [0, { calls: [COMPLETE] }, 1],
    [0, { calls: [COMPLETE, FIX] }, 2],
    [1, { decide: saying({ next_action: "reinvestigate" }) }, 1],
    [4, { checks: [UNTIL_FIXED] }, 0],
    [4, { checks: [["no-such-program"]] }, 0],
    [4, { mode: "off" }, 0],
  ])("exits %i, and asks the gate itself only if no verdict stands (%#)", async (expected, spec, asked) => {
    const village = await workshop(spec)
    const { code, stdout } = await village.cli("run", "--require-complete", "go")
    expect([code, stdout, village.decisions.length]).toEqual([expected, "Done.\n", asked])
  })

  test("works in a village with no gate settings, from the request and the answer", async () => {
    const village = await makeVillage({ decide: saying() })
    expect((await village.cli("run", "--require-complete", "Mend the total.")).code).toBe(0)
    expect(village.decisions[0].state).toMatchObject({
      task_summary: "Mend the total.",
      claim: { implementation_summary: "luna answers" },
    })
  })
})

test("a cost limit is refused where a gate would ask a decision model that has no price", async () => {
  const world = { gates: {}, decisionModel: { model: "small-open-model" } }
  const village = await makeVillage({ decide: saying(), world, model: { inputPerMtok: 1, outputPerMtok: 1 } })
  const { code, stderr } = await village.cli("run", "--max-cost", "1", "go")
  expect([code, stderr]).toEqual([2, expect.stringContaining("the decision model has no price")])
})

test("check warns of a gate that has no decision model", async () => {
  const { code, stderr } = await (await makeVillage({ world: { gates: {} } })).cli("check")
  expect([code, stderr]).toEqual([0, expect.stringContaining("there is no decision model")])
})

describe("the explorer gate in a village", () => {
  const more = saying({ next_step: "explore_more" })

  test("in active mode holds back writers and not explorers, until it is satisfied", async () => {
    const decide = (call) => (call.state.explorer_claim === "Now I know." ? saying() : more)(call)
    const calls = [explore(), FIX, callTool("ask_scout", { message: "Look." }), explore("Now I know."), FIX]
    const village = await workshop({ mode: "active", calls, decide })
    const { stderr } = await village.cli("run", "--log", "go")
    expect(linesOf(stderr, "ask refused")).toEqual([expect.stringContaining("to=fixer via=ask reason=explore_more")])
    expect([resultsOf(village)[2], village.read("work/fixed")]).toEqual(["scout answers", "x"])
  })

  test("gives the same verdict to a reworded claim, until something more has been looked at", async () => {
    const calls = [explore("a"), explore("b"), callTool("ask_scout", { message: "Look." }), explore("c")]
    const village = await workshop({ mode: "active", calls, decide: more })
    await village.cli("run", "Why?")
    expect(village.decisions.map(({ state }) => [state.task_summary, state.explorer_claim])).toEqual([
      ["Why?", "a"],
      ["Why?", "c"],
    ])
  })

  test("holds them back for three rounds at most", async () => {
    const calls = ["a", "b", "c", "d"].flatMap((claim) => [explore(claim), callTool("ask_fixer", { message: claim })])
    const village = await workshop({ mode: "active", calls, decide: more })
    const { stderr } = await village.cli("run", "--log", "go")
    expect([linesOf(stderr, "ask refused").length, resultsOf(village)[7]]).toEqual([3, "Done."])
  })

  test("in shadow holds nobody back, and tells the servant nothing", async () => {
    const village = await workshop({ calls: [explore(), FIX], decide: more })
    const { json } = await village.cli("run", "--json", "go")
    expect(resultsOf(village)).toEqual(["Your decision, `proceed_to_fix`, is recorded and stands.", "Done."])
    expect(json.completion.explorer).toMatchObject({ would_block: true })
  })
})

describe("explorers and writers", () => {
  const wave = (...ids) => callTool("plan", { tasks: ids.map((to) => ({ to, message: "Go." })) })
  const lead = (...ids) => ({ connectedAgents: ids, script: calling(wave(...ids)) })

  test("an explorer's tools change nothing", async () => {
    const writes = [
      callTool("file", { op: "write", path: "new.txt", content: "x" }),
      callTool("file", { op: "remove", path: "a.json" }),
      callTool("sd", { path: "a.json", pattern: "1", replacement: "2", apply: true }),
      callTool("yq", { path: "a.json", op: "set", key: "a", value: "2", apply: true }),
    ]
    const luna = { workDir: "work", readOnly: true, script: calling(...writes) }
    const village = await makeVillage({ servants: { luna }, files: { "work/a.json": '{"a":1}' } })
    await village.cli("run", "go")
    expect(resultsOf(village)).toEqual(writes.map(() => expect.stringContaining("read-only")))
    expect([village.read("work/a.json"), village.exists("work/new.txt")]).toEqual(['{"a":1}', false])
  })

  test("explorers that share a work folder run side by side", async () => {
    const explorer = (other) => ({
      workDir: ".",
      readOnly: true,
      script: async () => {
        await until(() => village.chatsOf(other).length)
        return "Seen."
      },
    })
    const village = await makeVillage({ servants: { luna: lead("a", "b"), a: explorer("b"), b: explorer("a") } })
    await village.cli("run", "go")
    expect(resultsOf(village)).toEqual(["## a (A)\nSeen.\n\n## b (B)\nSeen."])
  })

  test("with a writer among them they run in order", async () => {
    const explorer = { workDir: "./work/", readOnly: true }
    const servants = { luna: lead("a", "fixer", "b"), a: explorer, fixer: { workDir: "work" }, b: explorer }
    const village = await makeVillage({ servants, files: { "work/a": "" } })
    const { stderr } = await village.cli("run", "--log", "go")
    const order = [...stderr.matchAll(/(turn start|reply): agent=(?!luna)(\w+)/g)].map(([, , agent]) => agent)
    expect(order).toEqual(["a", "a", "fixer", "fixer", "b", "b"])
  })

  test("a writer does not hold the folder's lock while it waits on a delivery or its model", async () => {
    const write = (path) => callTool("file", { op: "write", path, content: "x" })
    const luna = {
      workDir: "work",
      connectedAgents: ["ix"],
      script: calling(write("one"), callTool("ask_ix", { message: "Go." })),
    }
    const village = await makeVillage({
      servants: { luna, ix: { workDir: "work", script: calling(write("two")) } },
      files: { "work/a": "" },
    })
    await village.cli("run", "go")
    expect([village.read("work/one"), village.read("work/two")]).toEqual(["x", "x"])
  })
})
