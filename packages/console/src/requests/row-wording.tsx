// What a timeline's row says.
import type { Timeline } from "@village/server/views/bodies"
import type { JSX } from "preact"
import { nameOf } from "../daemon/village.ts"
import { type Progress, type Verb, words } from "./words.ts"

export type Row = Timeline["rows"][number]

export function translated(text: string): string {
  const { phrases, terms } = words()
  const phrased = [...phrases].reduce((now, [english, own]) => now.replace(english, own), text)
  return phrased.replaceAll(/\S+/g, (word) => terms.get(word) ?? word)
}

export function titleOf({ kind, name }: Row): string {
  if (kind === "request") return words().request
  if (kind === "tool") return name
  return kind === "turn" || kind === "judge" || kind === "wait" ? nameOf(name) : translated(name)
}

/** By how the daemon's line for a call begins. Any other tool is simply called. */
const OPENINGS: ReadonlyArray<readonly [string, Verb]> = [
  ["run ", "run"],
  ["bash ", "run"],
  ["file read ", "read"],
  ["file write ", "write"],
  ["file append ", "edit"],
  ["file move ", "move"],
  ["file copy ", "copy"],
  ["file remove ", "remove"],
  ["edit ", "edit"],
  ["grep ", "search"],
  ["fd ", "search"],
  ["rag ", "search"],
]

function progressOf({ detail }: Row): Progress {
  if (detail === "waiting" || detail === "not run") return "asked"
  if (detail === "running" || detail === "stopped") return "begun"
  return detail === "failed" ? "failed" : "done"
}

/** "Luna ran `npm test`", and what came of it unless it simply worked. */
export function CallSentence({ row, who }: { row: Row; who: string }): JSX.Element {
  const { sentence = row.name, trouble } = row.call ?? {}
  const [opening, verb] = OPENINGS.find(([start]) => sentence.startsWith(start)) ?? ["", "call"]
  const [before, after] = words().aroundCall(nameOf(who), verb, progressOf(row))
  // A tool's own words are not ours to translate.
  const outcome = row.failed && trouble ? trouble : translated(trouble ?? row.detail)
  return (
    <span class="detail told">
      {before}
      <code>{sentence.slice(opening.length)}</code>
      {after} {outcome && <span class={row.failed || trouble ? "bad" : "faint"}>— {outcome}</span>}
    </span>
  )
}

function entriesOf(json: string): Array<[string, unknown]> {
  try {
    const parsed: unknown = JSON.parse(json)
    return parsed?.constructor === Object ? Object.entries(parsed) : []
  } catch {
    return []
  }
}

/** One to a line, with texts as they were written and not as JSON spells them. */
export function Arguments({ json }: { json: string }): JSX.Element {
  const entries = entriesOf(json)
  if (entries.length === 0) return <>{json}</>
  return (
    <dl class="arguments">
      {entries.flatMap(([name, value]) => [
        <dt>{name}</dt>,
        <dd>{typeof value === "string" ? value : JSON.stringify(value)}</dd>,
      ])}
    </dl>
  )
}
