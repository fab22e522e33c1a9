import { expect, test } from "vitest"
import { makeVillage } from "./support/village.ts"

const JUDGE = `[questions.side]
type = "choice"
ask = "Which side?"
options = { left = "Left", right = "Right" }

[otherwise]
do = "return"
`

const WORDS =
  `anchor bread cloud drum eagle forest glass honey island jacket kettle lemon mirror needle ocean pencil queen
  river saddle tiger umbrella violin window yacht zebra button candle desert engine feather`.split(/\s+/)

test("labels that mean nothing score no better than chance, because no case is scored by a model that saw it", async () => {
  const cases = WORDS.map((message, i) => JSON.stringify({ message, answers: { side: i % 2 ? "left" : "right" } }))
  const village = await makeVillage({
    judges: { coin: JUDGE },
    world: { decisionModel: { provider: "local" } },
    files: { "judges/coin/cases.jsonl": [...cases, ...cases, ...cases].join("\n") },
    // A download needs the developer's proxy and certificates.
    env: process.env,
  })
  const { json } = await village.cli("judge", "test", "coin", "--json")
  expect(json).toMatchObject({ total: 90, undecided: 0, crossValidated: true })
  expect(json.questions.side.accuracy).toBeLessThan(0.75)
})
