import fs from "node:fs"
import path from "node:path"

export interface Dialogue {
  readonly id: string
  readonly turns: ReadonlyArray<{ readonly message: string; readonly desk: string; readonly reply: string }>
}

interface PublishedDialogue {
  readonly dialogue_id: string
  /** The user's and the system's, by turns. */
  readonly turns: ReadonlyArray<{ readonly utterance: string; readonly frames: ReadonlyArray<{ service: string }> }>
}

/** A turn's desk is the domain of the service that replied: `hotels` for `Hotels_2`. */
const fromPublished = ({ dialogue_id, turns }: PublishedDialogue): Dialogue => ({
  id: dialogue_id,
  turns: turns.flatMap(({ utterance, frames }, index) => {
    if (index % 2 === 0) return []
    const desk = frames[0]!.service.replace(/_\d+$/, "").toLowerCase()
    return { message: turns[index - 1]!.utterance, desk, reply: utterance }
  }),
})

/** Of a published split, an even sample of the dialogues that change their topic and keep to `known` desks. */
function read(source: string, count: number, known?: ReadonlySet<string>): ReadonlyArray<Dialogue> {
  const text = (file: string): string => fs.readFileSync(path.resolve(source, file), "utf8")
  if (source.endsWith(".jsonl")) return JSON.parse(`[${text("").trim().split("\n").join()}]`)
  const all = fs
    .globSync("dialogues_*.json", { cwd: source })
    .sort()
    .flatMap((file): Array<PublishedDialogue> => JSON.parse(text(file)))
    .map(fromPublished)
    .filter(({ turns }) => turns.some(({ desk }) => desk !== turns[0]!.desk))
    .filter(({ turns }) => turns.every(({ desk }) => known?.has(desk) ?? true))
  const size = Math.min(count, all.length)
  return Array.from({ length: size }, (_, index) => all[Math.floor((index * all.length) / size)]!)
}

export function readDialogues(trainPath: string, unseenPath: string) {
  const train = read(trainPath, 800)
  const desks = new Set(train.flatMap(({ turns }) => turns.map(({ desk }) => desk)))
  return { train, desks, unseen: read(unseenPath, 200, desks) }
}
