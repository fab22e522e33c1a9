// How well the `local` decision model keeps real conversations at the right desk, as `village judge test` scores it:
//   npm run pretest && node bench/local-dialogues.ts TRAIN UNSEEN
// Each is a split's folder of the Schema-Guided Dialogue data set (Rastogi et al. 2020,
// google-research-datasets/dstc8-schema-guided-dialogue), or a sample of one as JSON Lines of
// { id, turns: [{ message, desk, reply }] }.
import { spawnSync } from "node:child_process"
import fs from "node:fs"
import os from "node:os"
import path from "node:path"
import type { TestResult } from "../packages/workbench/src/judges/run-cases.ts"
import { type Dialogue, readDialogues } from "./support/dialogues.ts"

const [trainPath, unseenPath] = process.argv.slice(2)
if (!trainPath || !unseenPath) throw new Error("usage: node bench/local-dialogues.ts TRAIN UNSEEN")
const { train, unseen, desks } = readDialogues(trainPath, unseenPath)

const casesOf = (dialogues: ReadonlyArray<Dialogue>): string =>
  dialogues
    .flatMap(({ id, turns }) =>
      turns.map(({ message, reply, desk }) =>
        JSON.stringify({ conversation: id, message, reply, expect: { to: [`${desk}_desk`] }, answers: { desk } }),
      ),
    )
    .join("\n")

function judgeOf({ context = 2, stayWhen = "", other = false }): string {
  const options = [...desks].map((desk) => `${desk} = "${desk}"`).concat(other ? 'other = "Anything else"' : [])
  return [
    `context = ${context}`,
    `[questions.desk]\ntype = "choice"\nask = "Which desk should take \`message\`?"\noptions = { ${options.join()} }`,
    stayWhen && `[[rules]]\nwhen = "${stayWhen}"\ndo = "stay"`,
    ...[...desks].map((desk) => `[[rules]]\nwhen = "desk == ${desk}"\nto = ["${desk}_desk"]`),
    '[otherwise]\ndo = "return"',
  ].join("\n")
}

const few = train.filter((_, index) => index % Math.ceil(train.length / 50) === 0)
const trials = [
  ["each message alone", judgeOf({ context: 0 }), train],
  ["one rule for each desk", judgeOf({}), train],
  ["stay unless p > 0.8", judgeOf({ stayWhen: "desk.p <= 0.8" }), train],
  ["other stays", judgeOf({ stayWhen: "desk == other", other: true }), train],
  ["one rule for each desk", judgeOf({}), few],
  ["stay unless p > 0.8", judgeOf({ stayWhen: "desk.p <= 0.8" }), []],
] as const

const dir = fs.mkdtempSync(path.join(os.tmpdir(), "village-bench-"))
const write = (file: string, text: string): void => fs.writeFileSync(path.join(dir, file), text)
const percent = (part: number, whole: number): string => `${((100 * part) / whole).toFixed(1)}% of ${whole}`
try {
  fs.mkdirSync(path.join(dir, "judges/front"), { recursive: true })
  const agents = [...desks].map((desk) => ({ id: `${desk}_desk`, name: desk, modelTemplateId: "main" }))
  const world = {
    modelTemplates: [{ id: "main", provider: "local" }],
    agents,
    judges: [{ id: "front", name: "Front" }],
    decisionModel: { provider: "local" },
  }
  write("world.json", JSON.stringify(world))
  write("unseen.jsonl", casesOf(unseen))
  for (const [name, judge, taught] of trials) {
    write("judges/front/judge.toml", judge)
    write("judges/front/cases.jsonl", casesOf(taught))
    const village = path.join(import.meta.dirname, "../bin/village.js")
    const args = [village, "judge", "test", "front", "--cases", "unseen.jsonl", "--json"]
    const { stdout, stderr } = spawnSync(process.execPath, args, { cwd: dir, encoding: "utf8", maxBuffer: Infinity })
    if (!stdout) throw new Error(stderr)
    const { right, turns, caught, changes } = (JSON.parse(stdout) as TestResult).conversations!
    console.log(
      `${name}, ${taught.length} conversations: turns routed rightly ${percent(right, turns)},`,
      `changes of topic caught ${percent(caught, changes)}`,
    )
  }
} finally {
  fs.rmSync(dir, { recursive: true })
}
