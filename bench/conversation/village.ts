// Village's team: a judge that learns takes each message, and routes it to one of the specialists.
import * as fs from "node:fs"
import * as path from "node:path"
import { openVillage } from "village"
import { TEACHER } from "./scripted-model.ts"
import { specialists } from "./shop.ts"

const judgeFile = (precision: string): string => `context = 2

[learning]
precision = ${precision}
ask = "decisionModel"

[questions.desk]
type = "choice"
ask = "Which desk should take \`message\`?"
options = { ${specialists.map(({ name, description }) => `${name} = "${description}"`).join(", ")} }
${specialists.map(({ name }) => `\n[[rules]]\nwhen = "desk == ${name}"\nto = ["${name}"]\n`).join("")}
[otherwise]
do = "return"
`

export async function openShop(dir: string, baseUrl: string, precision: string) {
  const world = {
    modelTemplates: ["chat", TEACHER].map((id) => ({ id, model: id, baseUrl })),
    decisionModel: { provider: "chat", modelTemplateId: TEACHER },
    judges: [{ id: "front" }],
    // The peers' specialists have no tools of their own either.
    agents: specialists.map(({ name }) => ({ id: name, modelTemplateId: "chat", enabledTools: [] })),
  }
  const files = {
    "world.json": JSON.stringify(world),
    "judges/front/judge.toml": judgeFile(precision),
    ...Object.fromEntries(specialists.map(({ name, instructions }) => [`agents/${name}/Construct.md`, instructions])),
  }
  for (const [file, text] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(dir, file)), { recursive: true })
    fs.writeFileSync(path.join(dir, file), text)
  }

  const village = await openVillage(dir)
  return {
    converse: () => {
      const conversation = crypto.randomUUID()
      return async (message: string, onText: (text: string) => void) => {
        const { routes, error } = await village.run(message, {
          to: "front",
          conversation,
          stream: true,
          onEvent: (event) => event.event === "text" && onText(event.text),
        })
        if (error) throw new Error(`Village gave no answer: ${JSON.stringify(error)}`)
        return { desk: routes[0]!.to[0], isAlone: routes[0]!.decidedBy === "local" }
      }
    },
    [Symbol.asyncDispose]: () => village.close(),
  }
}
