import { hash } from "node:crypto"
import { describe, expect, test } from "vitest"
import { until } from "./support/command.ts"
import { serve } from "./support/daemon.ts"
import { callTool, hang, passOn, respond } from "./support/replies.ts"
import { saying } from "./support/verdicts.ts"
import { linesOf, makeVillage } from "./support/village.ts"

const READ = callTool("file", { op: "read", path: "port.txt" })
const isSecondTry = ({ message }) => message.includes("[Answer review]")

/** Luna reads a file and answers `first`. If she is asked to reconsider, `second` is her script. */
const reviewed = ({ first = "It is 8080.", second = () => "It is 8443.", review = {}, luna = {}, ...spec } = {}) =>
  makeVillage({
    servants: {
      luna: {
        workDir: "work",
        script: (call) => (isSecondTry(call) ? second(call) : call.results.length ? first : READ),
        ...luna,
      },
    },
    decide: saying({ grounding: "finding" }),
    files: { "work/port.txt": "port = 8443" },
    ...spec,
    world: { answerReview: review, ...spec.world },
  })

const run = async (village, ...args) => (await village.cli("run", "--json", ...args, "Which port?")).json
const secondTries = (village) => village.chats.filter(isSecondTry)
const RESUME = 'await using v = await openVillage("."); console.log(JSON.stringify(await v.resume()))'

test("a delegate's failing run is held against the answer, however much was read, and without its secrets", async () => {
  const failing = `console.log("DB_PASSWORD=hunter2hunter2", "dot ".repeat(2000), "1 failed"); process.exitCode = 1`
  const reads = Array.from({ length: 10 }, (_, n) => callTool("file", { op: "read", path: `${n}.txt` }))
  const calls = [callTool("run", { command: "node", args: ["failing.js"] }), ...reads]
  const ask = callTool("ask_fixer", { message: "Test it." })
  const script = (call) => (isSecondTry(call) ? "One fails." : call.results.length ? "All tests pass." : ask)
  const village = await makeVillage({
    servants: {
      luna: { connectedAgents: ["fixer"], script },
      fixer: {
        workDir: "work",
        sandbox: false,
        enabledTools: ["run", "file"],
        script: ({ results }) => calls[results.length] ?? "All tests pass.",
      },
    },
    decide: saying({ verification: "finding" }),
    world: { answerReview: {} },
    files: {
      "agents/fixer/run.json": { allow: ["node failing.js"] },
      "work/failing.js": failing,
      ...Object.fromEntries(reads.map((_, n) => [`work/${n}.txt`, "a line of text\n".repeat(750)])),
    },
  })
  expect((await run(village)).answer).toBe("One fails.")
  const { tool_results } = village.decisions[0].state
  const result = expect.stringMatching(/^exitCode=1[^]*DB_PASSWORD=\[secret\][^]*left out[^]*1 failed/)
  expect(tool_results[0]).toMatchObject({ servant: "fixer", tool: "run", result })
  expect(tool_results.at(-1)).toMatchObject({ tool: "ask_fixer", result: "All tests pass." })
  expect(secondTries(village)[0].message).toMatch(/fixer: run .*\n"exitCode=1/)
})

describe("a finding", () => {
  test("is reconsidered under the project's instructions", async () => {
    const village = await reviewed({ luna: { projectInstructions: true } })
    village.write("work/AGENTS.md", "Name the file.")
    await run(village)
    expect(secondTries(village)[0].system).toBe(village.chats[0].system)
    expect(village.chats[0].system).toContain("Name the file.")
  })

  test("buys one reconsideration with no tools, and the result keeps both answers", async () => {
    const village = await reviewed()
    const result = await run(village)
    expect(result).toMatchObject({
      status: "answered",
      answer: "It is 8443.",
      firstAnswer: "It is 8080.",
      partial: false,
    })
    expect(result.review).toMatchObject({
      status: "finished",
      reason: "reconsidered",
      answerDigest: hash("sha256", "It is 8080."),
    })
    expect(JSON.stringify(result.review)).not.toMatch(/It is|port/)
    expect(village.decisions.map(({ state }) => state)).toMatchObject([
      { request: "Which port?", answer: "It is 8080.", tool_results: [{ tool: "file", result: "port = 8443" }] },
    ])
    const [{ tools, message, body }, ...more] = secondTries(village)
    expect([tools, more]).toEqual([[], []])
    expect(message).toMatch(/unconfirmed[^]*- grounding: [^]*\[tool-call:call_2_0\][^]*port = 8443/)
    expect(message).not.toContain("request_fit")
    expect(body.messages.slice(1, 3).map(({ content }) => content)).toEqual(["Which port?", "It is 8080."])
  })

  test("is made and reconsidered with what the user attached and added", async () => {
    let isSteered = false
    const script = async (call) => {
      await until(() => isSteered)
      return isSecondTry(call) ? "C'est 8443." : call.message.includes("In French") ? "C'est 8080." : READ
    }
    const village = await reviewed({ luna: { script }, decide: saying({ request_fit: "finding" }) })
    const daemon = await serve(village)
    const attachments = [{ name: "ports.txt", data: btoa("https is 8443") }]
    const { request } = (await daemon.call("/v1/requests", { message: "Which port?", attachments })).body
    await daemon.call(`/v1/requests/${request}/messages`, { message: "In French" })
    isSteered = true
    expect((await daemon.ended(request)).answer).toBe("C'est 8443.")
    expect(village.decisions[0].state.request).toBe("Which port?\nIn French")
    const opening = JSON.stringify(secondTries(village)[0].body.messages[1])
    expect(["https is 8443", "In French"].map((said) => opening.includes(said))).toEqual([true, true])
  })

  test.each([[[]], [["--stream"]]])("never delays the first answer, and the second follows it (%j)", async (flags) => {
    const decide = async (call) => {
      await until(() => running.output.stdout === "It is 8080.\n")
      return saying({ grounding: "finding" })(call)
    }
    const village = await reviewed({ decide, review: { budgetMs: 30_000 } })
    const running = village.start(["run", "--log", ...flags, "Which port?"])
    const { code, stdout, stderr } = await running.done
    expect([code, stdout]).toEqual([0, "It is 8080.\n\nIt is 8443.\n"])
    expect(linesOf(stderr, "review").map((line) => /status=(\w+)/.exec(line)[1])).toEqual([
      "evaluating",
      "reconsidering",
      "finished",
    ])
    expect(stderr).toContain("answer review: finished (reconsidered); findings: grounding")
  })

  test("shows in chat, and the next turn remembers the reconsidered answer", async () => {
    const village = await reviewed()
    const { stdout } = await village.start(["chat"], { input: "Which port?\nAnd now?\n" }).done
    expect(stdout).toBe("It is 8080.\n\nIt is 8443.\n".repeat(2))
    expect(village.chats[3].body.messages.at(-2).content).toBe("It is 8443.")
  })

  test("shows in the API, where the request is running with its first answer until the review is over", async () => {
    const { promise: seen, resolve } = Promise.withResolvers()
    const village = await reviewed({
      second: async () => {
        await seen
        return "It is 8443."
      },
    })
    const daemon = await serve(village)
    const request = await daemon.submit("Which port?")
    const statuses = []
    for await (const { data } of daemon.events(request)) {
      if (data.event !== "review") continue
      statuses.push(data.status)
      if (data.status !== "reconsidering") continue
      const { body } = await daemon.call(`/v1/requests/${request}`)
      expect(body).toMatchObject({ status: "running", answer: "It is 8080.", review: { status: "reconsidering" } })
      resolve()
    }
    expect(statuses).toEqual(["evaluating", "reconsidering", "finished"])
    expect(await daemon.ended(request)).toMatchObject({ answer: "It is 8443.", firstAnswer: "It is 8080." })
  })

  test("shows in review status and in the trace", async () => {
    const village = await reviewed()
    const { request, review } = await run(village)
    expect((await village.cli("review", "status", "--json")).json).toEqual([{ request, ...review }])
    expect((await village.cli("review", "status", request)).stdout).toMatch(
      /luna +finished \(reconsidered\)[^]*grounding +finding/,
    )
    expect((await village.cli("review", "status", "nope")).code).toBe(2)
    expect((await village.cli("trace")).stdout).toMatch(/luna[^]*status=evaluating[^]*luna[^]*reason=reconsidered/)
  })

  test.each([
    ["fails", () => respond(503)],
    ["calls a tool", () => callTool("file", { op: "write", path: "new.txt", content: "x" })],
    ["is cut off", () => ({ text: "It is", finish: "length" })],
  ])("leaves the first answer standing if the reconsideration %s, and nothing is sent again", async (_, second) => {
    const village = await reviewed({ second })
    const result = await run(village)
    expect(result).toMatchObject({
      status: "answered",
      answer: "It is 8080.",
      partial: false,
      review: { reason: "reconsideration_failed" },
    })
    expect([secondTries(village).length, village.exists("work/new.txt")]).toEqual([1, false])
  })

  test("gives an answer that must meet the request's schema too", async () => {
    for (const [second, port] of [
      ['{"port":8443}', 8443],
      ["It is 8443.", 8080],
    ]) {
      const village = await reviewed({ first: '{"port":8080}', second: () => second })
      village.write("schema.json", { type: "object" })
      expect((await run(village, "--schema", "schema.json")).output).toEqual({ port })
    }
  })

  test("is marked unverified if the model may have cut its input", async () => {
    const village = await reviewed({ world: { decisionModel: { model: "small-open-model" } } })
    expect((await run(village)).review.unverified).toBe(true)
    expect(secondTries(village)[0].message).toContain("may not have read all")
  })
})

describe("the first answer stands", () => {
  test.each([
    ["finished", "no_findings", { decide: saying() }, 1],
    ["finished", "abstained", { decide: saying({ verification: "abstain" }) }, 1],
    ["finished", "abstained", { luna: { script: () => "It is 8080." } }, 1],
    ["skipped", "jev_error", { decide: () => respond(503) }, 1],
    ["skipped", "unanswered", { decide: () => ({}) }, 1],
    ["skipped", "too_large", { decide: () => respond(400, { detail: { error_type: "max_tokens_exceeded" } }) }, 1],
    ["skipped", "too_large", { first: "It is 8080. ".repeat(10_000) }, 0],
    ["skipped", "secret", { files: { "work/port.txt": `ghp_${"a1B2".repeat(9)}` } }, 0],
    ["skipped", "secret", { first: "It is decision-key." }, 0],
    ["skipped", "no_decision_model", { decide: undefined }, 0],
  ])("when the review is %s for %s (%#)", async (status, reason, spec, asked) => {
    const village = await reviewed(spec)
    expect(await run(village)).toMatchObject({
      status: "answered",
      answer: spec.first ?? "It is 8080.",
      review: { status, reason },
    })
    expect([village.decisions.length, secondTries(village)]).toEqual([asked, []])
  })

  test("when the decision call passes budgetMs", async () => {
    const village = await reviewed({ decide: hang, review: { budgetMs: 50 } })
    expect(await run(village)).toMatchObject({
      status: "answered",
      answer: "It is 8080.",
      review: { status: "skipped", reason: "timeout" },
    })
  })

  test("when the request's own time runs out in the reconsideration", async () => {
    const village = await reviewed({ second: hang })
    expect(await run(village, "--timeout", "5")).toMatchObject({
      status: "answered",
      answer: "It is 8080.",
      review: { reason: "timeout" },
    })
  })
})

describe("what is reviewed", () => {
  test.each([[null], [{ mode: "off" }]])("nothing, where answerReview is %j", async (review) => {
    const village = await reviewed({ review })
    expect(await run(village)).not.toHaveProperty("review")
    expect(village.decisions).toEqual([])
  })

  test.each([
    ["ask_ix", "luna"],
    ["transfer_to_ix", "ix"],
  ])("after %s, only the answer that %s gives the user", async (tool, agent) => {
    const servants = { luna: { connectedAgents: ["ix"], script: passOn(tool, { message: "Yours." }) }, ix: {} }
    const village = await reviewed({ servants, decide: saying({ request_fit: "finding" }) })
    expect((await run(village)).review.agent).toBe(agent)
    expect([village.decisions.length, secondTries(village)[0].model]).toEqual([1, agent])
  })

  test("after a transfer, the second try sees both the request and what was handed over", async () => {
    const script = passOn("transfer_to_ix", { message: "It is the staging one." })
    const servants = { luna: { connectedAgents: ["ix"], script }, ix: {} }
    const village = await reviewed({ servants, decide: saying({ request_fit: "finding" }) })
    await run(village)
    expect(secondTries(village)[0].body.messages[1].content).toBe(
      "Which port?\n\n[Sender: Luna]\nIt is the staging one.",
    )
  })

  test("not a turn that failed", async () => {
    const village = await reviewed({ luna: { script: () => respond(400) } })
    expect([(await run(village)).status, village.decisions]).toEqual(["failed", []])
  })
})

describe("a review that is cut short", () => {
  const stages = [
    [
      "evaluating",
      {
        decide: (call) => (call.state.request === "Never mind." ? saying()(call) : hang()),
        review: { budgetMs: 30_000 },
      },
      (v) => v.decisions.length,
    ],
    [
      "reconsidering",
      {
        second: hang,
        decide: (call) => saying(call.state.request === "Never mind." ? {} : { grounding: "finding" })(call),
      },
      (v) => secondTries(v).length,
    ],
  ]

  async function during(spec, reached) {
    const village = await reviewed(spec)
    const running = village.start(["run", "--json", "--conversation", "ports", "Which port?"])
    await until(() => reached(village))
    return { village, ...running, tries: secondTries(village).length }
  }

  test.each(stages)("is dropped by new input while %s", async (status, spec, reached) => {
    const { village, done, tries } = await during(spec, reached)
    expect((await village.cli("review", "status", "--json")).json).toMatchObject([{ status }])
    expect((await village.cli("run", "--conversation", "ports", "Never mind.")).code).toBe(0)
    expect((await done).json).toMatchObject({
      status: "answered",
      answer: "It is 8080.",
      review: { status: "skipped", reason: "new_input" },
    })
    expect(secondTries(village)).toHaveLength(tries)
    expect(JSON.stringify(village.chats.at(-1).body)).not.toContain("Answer review")
  })

  test.each(stages)("is dropped by a cancellation while %s, and the first answer is kept", async (_, spec, reached) => {
    const { child, done } = await during(spec, reached)
    child.kill("SIGINT")
    expect((await done).json).toMatchObject({
      status: "cancelled",
      answer: "It is 8080.",
      review: { status: "skipped", reason: "cancelled" },
    })
  })

  test.each(stages)("closes on the first answer after a kill while %s", async (status, spec, reached) => {
    const { village, child, done, tries } = await during(spec, reached)
    child.kill("SIGKILL")
    await done
    const reason = status === "evaluating" ? "restart_no_retry" : "delivery_uncertain"
    expect((await village.library(RESUME)).json).toMatchObject([
      { status: "answered", answer: "It is 8080.", review: { status: "skipped", reason } },
    ])
    expect([village.decisions.length, secondTries(village).length]).toEqual([1, tries])
  })

  test("sends nothing after a kill between reserving the slot and sending", async () => {
    const village = await reviewed()
    await village.library(`
      let turns = 0
      const onEvent = ({ event }) => event === "turn start" && ++turns === 2 && process.kill(process.pid, "SIGKILL")
      await (await openVillage(".")).run("Which port?", { onEvent })`)
    const [reserved] = (await village.cli("review", "status", "--json")).json
    expect(reserved).toMatchObject({ status: "reconsidering", messageDigest: expect.stringMatching(/^[\da-f]{64}$/) })
    expect((await village.library(RESUME)).json).toMatchObject([
      { answer: "It is 8080.", review: { reason: "delivery_uncertain" } },
    ])
    expect([village.decisions.length, secondTries(village)]).toEqual([1, []])
  })

  test("gives way to input that comes just as its finding does", async () => {
    const village = await reviewed({
      decide: (call) => saying(call.state.request === "Never mind." ? {} : { grounding: "finding" })(call),
    })
    const { json } = await village.library(`
      await using v = await openVillage(".")
      let next, shown
      const onEvent = ({ event }) => event === "decision" && (next = v.run("Never mind.", { conversation: "c" }))
      const first = await v.run("Which port?", { conversation: "c", onEvent, onAnswer: (answer) => (shown = answer) })
      console.log(JSON.stringify([shown, first, await next]))`)
    expect(json).toMatchObject([
      "It is 8080.",
      { answer: "It is 8080.", review: { reason: "new_input" } },
      { status: "answered" },
    ])
  })
})

describe("claim by claim", () => {
  const first = "I looked.\n\nIt is 8080. [tool-call:call_2_0]"

  test("a contradicted paragraph is a finding, in place of the question about the whole", async () => {
    const village = await reviewed({
      first,
      review: { grounding: "claims" },
      decide: saying({ claim_2: "contradicted" }),
    })
    const { answer, review } = await run(village)
    expect(village.chats[1]).toMatchObject({
      message: expect.stringContaining("[tool-call:ID]"),
      results: ["port = 8443\n[tool-call:call_2_0]"],
    })
    expect(village.decisions.map(({ questions }) => Object.keys(questions))).toEqual([
      ["request_fit", "verification", "claim_2"],
    ])
    expect(review.claims).toMatchObject([
      { outcome: "unknown", basis: "no_reference" },
      { outcome: "contradicted", call: "call_2_0" },
    ])
    expect([answer, secondTries(village)[0].message]).toEqual([
      "It is 8443.",
      expect.stringContaining("Paragraph 2: [tool-call:call_2_0]"),
    ])
  })

  test("in shadow it is only recorded", async () => {
    const village = await reviewed({
      first,
      review: { grounding: "shadow" },
      decide: saying({ claim_2: "contradicted" }),
    })
    expect(await run(village)).toMatchObject({
      answer: first,
      review: { reason: "no_findings", claims: [{}, { outcome: "contradicted" }] },
    })
  })

  test("a paragraph that cites a part of a long result is held as unknown", async () => {
    const village = await reviewed({
      first,
      review: { grounding: "claims" },
      files: { "work/port.txt": "port\n".repeat(12_000) },
    })
    expect((await run(village)).review.claims[1]).toMatchObject({ outcome: "unknown", basis: "truncated_result" })
  })

  test("an exit code is compared with the runtime's record, and not with what the command printed", async () => {
    const args = ["-e", 'console.log("exitCode=0"); process.exitCode = 1']
    const script = (call) =>
      isSecondTry(call)
        ? "It failed."
        : call.results.length
          ? "exitCode=0 [tool-call:call_2_0]"
          : callTool("run", { command: process.execPath, args })
    const village = await reviewed({
      luna: { script, sandbox: false, enabledTools: ["run"] },
      review: { grounding: "claims" },
      decide: saying(),
    })
    village.write("agents/luna/run.json", { allow: [`${process.execPath} *`] })
    expect(await run(village)).toMatchObject({
      answer: "It failed.",
      review: { claims: [{ outcome: "contradicted", basis: "literal" }] },
    })
  })
})
