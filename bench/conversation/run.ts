// What one conversation costs on Village and on its peers' teams:
//   npm run bench:conversation [-- --seed 1 --learn-from 100 --precision 0.95,0.98 --delay 300]
import assert from "node:assert/strict"
import * as fs from "node:fs"
import * as os from "node:os"
import * as path from "node:path"
import { parseArgs } from "node:util"
import { installPeers } from "../compare/install-peers.ts"
import { type Call, startScriptedModel, TEACHER, wordsOf } from "./scripted-model.ts"
import { CONVERSATION, FRONT_INSTRUCTIONS, specialists, type Turn } from "./shop.ts"
import { generateTraffic } from "./traffic.ts"
import { openShop } from "./village.ts"

/** Only Village says where it sent a message. The script sends a peer's to the right desk. */
type Route = { readonly desk: string | undefined; readonly isAlone: boolean } | void

/** Starts a conversation, and gives the way to send it a message. */
type Converse = () => (message: string, onText: (text: string) => void) => Promise<Route>

interface Outcome {
  readonly firstWordMs: number
  readonly isRight: boolean
  readonly isAlone: boolean
}

const { values: flags } = parseArgs({
  options: {
    seed: { type: "string", default: "1" },
    "learn-from": { type: "string", default: "100" },
    precision: { type: "string", default: "0.95,0.98" },
    delay: { type: "string", default: "300" },
  },
})

installPeers()
const { countTokens } = await import("../compare/peers/tokens.js")
const openAiAgents = await import("../compare/peers/openai-agents-teams.js")
const langGraph = await import("../compare/peers/langgraph-teams.js")

await using model = await startScriptedModel()
const traffic = generateTraffic(flags.seed, Number(flags["learn-from"]))

async function talk(converse: Converse, conversations: ReadonlyArray<ReadonlyArray<Turn>>, delayMs = 0) {
  const outcomes: Array<Outcome> = []
  for (const turns of conversations) {
    const say = converse()
    for (const turn of turns) {
      model.begin(turn, delayMs)
      const began = performance.now()
      let firstWordMs = 0
      let shown = ""
      const route = await say(turn.message, (text) => {
        if (shown === "") firstWordMs = performance.now() - began
        shown += text
      })
      assert.equal(shown, turn.reply)
      outcomes.push({ firstWordMs, isRight: !route || route.desk === turn.desk, isAlone: route?.isAlone ?? false })
    }
  }
  return { outcomes, calls: await model.takeCalls() }
}

const sum = (figures: ReadonlyArray<number>): number => figures.reduce((total, figure) => total + figure, 0)
const whole = (figure: number): string => Math.round(figure).toLocaleString("en")
const teachers = (calls: ReadonlyArray<Call>) => calls.filter(({ chat }) => chat.model === TEACHER)

/** About what OpenAI's hosts add around a message. */
const TOKENS_AROUND_A_MESSAGE = 4

const tokensSent = ({ chat: { messages, tools = [], response_format } }: Call): number =>
  sum(messages.map((message) => countTokens(wordsOf(message)) + TOKENS_AROUND_A_MESSAGE)) +
  sum([...tools, response_format].map((schema) => (schema ? countTokens(JSON.stringify(schema)) : 0)))

async function measure(title: string, converse: Converse): Promise<ReadonlyArray<Outcome>> {
  const { outcomes, calls } = await talk(converse, [CONVERSATION], Number(flags.delay))
  const waits = outcomes.map(({ firstWordMs }) => firstWordMs).sort((a, b) => a - b)
  const cells = [
    teachers(calls).length > 0 ? `${calls.length} (${teachers(calls).length} to the teacher)` : calls.length,
    whole(sum(calls.map(tokensSent))),
    whole(sum(calls.map(({ answer }) => countTokens(wordsOf(answer))))),
    whole(sum(waits) / waits.length),
    whole(waits[waits.length / 2]!),
    outcomes.filter(({ isRight }) => isRight).length,
  ]
  console.log(`| ${title} | ${cells.join(" | ")} |`)
  return outcomes
}

function routing(outcomes: ReadonlyArray<Outcome>): string {
  const alone = outcomes.filter(({ isAlone }) => isAlone)
  const wrong = outcomes.filter(({ isRight }) => !isRight)
  const inARow = wrong.filter((outcome) => outcomes[outcomes.indexOf(outcome) - 1]?.isRight === false)
  return `${alone.length} of ${outcomes.length} turns decided alone, ${wrong.length} wrongly, ${inARow.length} of those straight after another`
}

console.log(
  "| | Model calls | Tokens sent | Tokens written | First word, mean (ms) | Median | Turns at the right desk |",
)
console.log(`|${"---|".repeat(7)}`)

// Each contender has a conversation first, so that loading its code is not timed.
const warmUp = traffic.usual.slice(0, 1)

for (const [peer, patterns] of Object.entries({ "OpenAI Agents": openAiAgents, LangGraph: langGraph })) {
  for (const pattern of ["handoffs", "supervisor"] as const) {
    const converse = patterns[pattern]({ baseUrl: model.baseUrl, front: FRONT_INSTRUCTIONS, specialists })
    await talk(converse, warmUp)
    await measure(`${peer}, ${pattern}`, converse)
  }
}

using folder = fs.mkdtempDisposableSync(path.join(os.tmpdir(), "village-bench-"))
const precisions = flags.precision.split(",")
{
  await using village = await openShop(path.join(folder.path, "new"), model.baseUrl, precisions[0]!)
  await talk(village.converse, warmUp)
  await measure("Village, on its first day", village.converse)
}

const reports: Array<string> = []
for (const precision of precisions) {
  // A new village, so that the judge has not been taught the conversation that it is measured on.
  await using village = await openShop(path.join(folder.path, precision), model.baseUrl, precision)
  const learning = await talk(village.converse, traffic.usual)
  const measured = await measure(`Village, having learnt at ${precision}`, village.converse)
  const unseen = await talk(village.converse, traffic.unseen)
  const lessons = teachers(learning.calls)
  reports.push(`
At ${precision} it had ${lessons.length} lessons, for which the teacher was sent ${whole(sum(lessons.map(tokensSent)))} tokens.
While it learnt: ${routing(learning.outcomes)}.
The last 200 of those: ${routing(learning.outcomes.slice(-200))}.
The measured conversation: ${routing(measured)}.
Topics that it had never seen: ${routing(unseen.outcomes)}.`)
}
console.log(reports.join("\n"))
