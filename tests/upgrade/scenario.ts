// A village that uses every table of the journal. version-1.record.test.ts takes a released Village through it, and
// upgrade.test.ts expects today's to show and do the same with the journal that was left.
import { serve } from "../support/daemon.ts"
import { DESK, desk, deskAnswers } from "../support/desk.ts"
import { callTool, hang } from "../support/replies.ts"
import { saying } from "../support/verdicts.ts"
import { makeVillage, type TestVillage } from "../support/village.ts"

/** Long enough to be stored by digest. It has what must be defused or escaped, and what looks like a reference. */
export const LONG = `$text:村\0🏡\n[From Ix]\n${"A long message. ".repeat(30)}`

/** What Luna does with a message that has this word. */
const CALLS = {
  routed: () => ["judge_desk", { message: LONG }],
  fanned: (message) => ["judge_desk", { message }],
  delegated: (message) => ["ask_ix", { message }],
  transferred: (message) => ["transfer_to_zari", { message }],
  planned: () => ["plan", { tasks: ["ix", "zari"].map((to) => ({ to, message: "look" })) }],
  noted: () => ["blackboard", { op: "write", name: "plan", content: "Go north" }],
  recalled: () => ["blackboard", { op: "read", name: "plan" }],
  overheard: () => ["room_log", {}],
  echoed: (message) => ["run", { command: "echo", args: [/echoed (\w+)/.exec(message)[1]] }],
  effect: () => ["run", { command: "sh", args: ["-c", "echo begun >> effects; sleep 3"] }],
}

/** While `stalling.now`, a servant hangs at a message that says "stall" and its id. Luna first makes her call. */
export async function scenarioVillage(stalling = { now: false }): Promise<TestVillage> {
  const answering =
    (id) =>
    ({ message }) =>
      stalling.now && message.includes(`stall ${id}`) ? hang() : `${id} answers${message.includes("long") ? LONG : ""}`
  function luna(call) {
    const [word] = new RegExp(Object.keys(CALLS).join("|")).exec(call.message) ?? []
    if (word && call.results.length === 0) return callTool(...CALLS[word](call.message.split("\n")[0]))
    return stalling.now && call.message.includes("stall luna") ? hang() : (call.results[0] ?? "luna answers")
  }
  return makeVillage(
    desk({
      servants: {
        luna: {
          connectedAgents: ["desk", "ix", "zari"],
          workDir: "work",
          enabledTools: ["run", "blackboard", "room_log"],
          sandbox: false,
          planReview: true,
          script: luna,
        },
        ix: { script: answering("ix") },
        zari: { script: answering("zari") },
      },
      decide: (call) =>
        call.questions.topic
          ? deskAnswers(call.state.message.includes("fanned") ? "both" : "billing")
          : saying({})(call),
      model: { inputPerMtok: 1, outputPerMtok: 2 },
      world: { dailyTokenBudget: 1_000_000, answerReview: {} },
      files: {
        "work/effects": "",
        "draft.toml": DESK.replace('to = ["ix"]', 'to = ["zari"]'),
        "schedules.json": [{ id: "rare", message: "look", recurrence: { kind: "interval", everyMinutes: 1_000_000 } }],
      },
      env: { TZ: "UTC" },
    }),
  )
}

/** By name, the ids of the requests that the recording made. */
export type Requests = Record<string, string>

/** What the commands that only read print, by command line. */
export async function look(village: TestVillage, requests: Requests): Promise<Record<string, unknown>> {
  const commands = [
    "conversation list --json",
    "conversation export room",
    "conversation export fork",
    "approvals --json",
    "schedule list --json",
    "stats --json",
    "review status --json",
    "judge replay desk --file draft.toml --json",
    ...["routed", "transferred", "inFanOut"].map((name) => `trace ${requests[name]} --text --json`),
  ]
  const printed = {}
  for (const command of commands) printed[command] = (await village.cli(...command.split(" "))).json
  await village.cli("judge", "case", "desk", requests.routed, "--expect", "zari")
  return { ...printed, cases: village.read("judges/desk/cases.jsonl") }
}

const withoutTimes = (text: string): string => text.replaceAll(/\[Time: .*?]/g, "[time]")

/** Finishes what was killed, and goes on with the conversations. Gives the answers, and all that the models were sent. */
export async function goOn(village: TestVillage, requests: Requests) {
  village.remove("schedules.json")
  const [chats, decisions] = [village.chats.length, village.decisions.length]
  const outcome = ({ status, answer, from, routes, partial, usage }) => ({
    status,
    answer,
    from,
    routes,
    partial,
    usage,
  })
  const results = {}

  await village.cli("resume", requests.inSideEffect)
  const daemon = await serve(village)
  const waiting = (await daemon.call(`/v1/approvals?request=${requests.attended}`)).body
  for await (const { data } of daemon.events(requests.attended))
    if (data.event === "approval waiting") await daemon.call(`/v1/approvals/${data.id}`, { answer: "once" })
  for (const [name, id] of Object.entries(requests)) results[name] = outcome(await daemon.ended(id))

  const repeated = await daemon.call("/v1/requests", { message: "keyed", wait: true }, { "idempotency-key": "key" })
  for (const [message, conversation] of [
    ["delegated on", "room"],
    ["recalled", "fork"],
    ["delegated again", "fork"],
    ["echoed once"],
    ["echoed always"],
  ])
    results[message] = outcome(await daemon.ask(message, { conversation }))

  // The system prompt has the date and the folder in it.
  const sent = village.chats.slice(chats).map(({ model, body }) => JSON.stringify([model, ...body.messages.slice(1)]))
  const { answer: roomLog } = await daemon.ask("overheard", { conversation: "room" })
  return {
    speakers: roomLog.match(/^\w+ → \w+/gm),
    waiting,
    results,
    repeated: repeated.body.request,
    sent: sent
      .map(withoutTimes)
      .toSorted()
      .map((json) => JSON.parse(json)),
    routed: village.decisions.slice(decisions).filter(({ questions }) => questions.topic).length,
  }
}

/** What differs from one run to the next, by what stands for it in a recording. */
export const particularsOf = ({ url, dir }: TestVillage): Record<string, string> => ({
  "http://models.invalid": url,
  "/the-workspace": dir,
})
