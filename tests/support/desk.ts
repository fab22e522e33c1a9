// A small village for tests that need a judge: Luna hands each message to Desk, which routes it to Ix or Zari.
import { choice, noul, passOn } from "./replies.ts"
import type { VillageSpec } from "./village.ts"

export const DESK = `[questions.topic]
type = "choice"
ask = "What is \`message\` about?"
options = { billing = "Invoices and refunds", outage = "Something is down", both = "Each of those", other = "Neither" }

[questions.angry]
type = "noul"
ask = "Is the sender angry?"
true_if = "They complain or threaten to leave"
false_if = "They are calm"

[[rules]]
when = "angry >= 0.8"
do = "return"
note = "A person should answer this one."

[[rules]]
when = "topic == billing"
to = ["ix"]

[[rules]]
when = "topic == outage"
to = ["zari"]

[[rules]]
when = "topic == both"
to = ["ix", "zari"]

[otherwise]
do = "return"
`

export const deskAnswers = (topic = "billing", angry = 0.1): Record<string, unknown> => ({
  topic: choice({ billing: 0.05, outage: 0.05, both: 0.05, other: 0.05, [topic]: 0.85 }),
  angry: noul(angry),
})

export const desk = ({ servants, ...spec }: VillageSpec = {}): VillageSpec => ({
  servants: {
    luna: { connectedAgents: ["desk"], script: passOn("judge_desk", { message: "I was charged twice" }) },
    ix: {},
    zari: {},
    ...servants,
  },
  judges: { desk: DESK },
  decide: () => deskAnswers(),
  ...spec,
})
