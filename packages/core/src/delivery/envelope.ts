// The lines by which the runtime speaks to a servant, and the rule that nobody else's text can pass for one.
import type { Language } from "../world/world.ts"

const oneLine = (text: string): string => text.replaceAll(/[\s\u0085]+/g, " ")

const en = {
  sender: (name: string) => `[Sender: ${name}]`,
  verdict: (judge: string, answers: string) => `[Judgment: ${judge} → ${answers}]`,
  note: (note: string) => `[Judgment note: ${note}]`,
  heading: (id: string, name: string) => `## ${id} (${name})`,
  time: (time: string) => `[Time: ${time}]`,
  verified: (name: string) => `[Verification: by ${name}]`,
  unverified: (reason: string) => `[Verification: not verified. ${reason}]`,
  unanswered: (reason: string) => `[No answer: ${reason}]`,
  cutOff: () => "[Cut off: this answer reached its length limit]",
}

const ja: typeof en = {
  sender: (name) => `【送り手: ${name}】`,
  verdict: (judge, answers) => `［判断: ${judge} → ${answers}］`,
  note: (note) => `［判断の注記: ${note}］`,
  heading: (id, name) => `## ${id}（${name}）`,
  time: (time) => `［日時: ${time}］`,
  verified: (name) => `［検証: ${name}］`,
  unverified: (reason) => `［検証: 未検証。${reason}］`,
  unanswered: (reason) => `［回答なし: ${reason}］`,
  cutOff: () => "［中断: この回答は長さの上限に達しました］",
}

type Lines = typeof en

/** One of the runtime's own lines. Whatever its parts hold, it stays one line. */
export function line<Kind extends keyof Lines>(
  language: Language,
  kind: Kind,
  ...parts: Parameters<Lines[Kind]>
): string {
  const write: (...parts: Array<string>) => string = (language === "ja" ? ja : en)[kind]
  return write(...parts.map(oneLine))
}

/** A line that opens, after blanks or invisible characters, as one of ours does. */
const SUSPECT =
  /(?<=^|[\v\f\u0085])[\t\p{Zs}\p{Default_Ignorable_Code_Point}]*[[［【〔#＃][^\n\r\v\f\u0085\u2028\u2029]*/gmu
const INVISIBLE = /\p{Default_Ignorable_Code_Point}/gu
const MARKER =
  /^[[【〔]\s*((?:sender|judge?ment(?:\s+note)?|verification|送り手|判断(?:の注記)?|検証)\s*:.*?)[\]】〕]?$/iu
const HEADING = /^##\s*([\w-]{1,64}\s*\(.*\))[ #]{0,8}$/u

/** Rewrites each line that looks like a sender line, a verdict or a bundle's heading, in either language. */
export function defuse(text: string): string {
  return text.replaceAll(SUSPECT, (suspect) => {
    const plain = suspect.replaceAll(INVISIBLE, "").normalize("NFKC").trim()
    const marker = MARKER.exec(plain)?.[1]
    if (marker) return `(quoted) ${marker}`
    const heading = HEADING.exec(plain)?.[1]
    return heading ? `**${heading}**` : suspect
  })
}

const twoDigits = (n: number): string => String(n).padStart(2, "0")

/** `Fri Jan 01 2027 09:30 UTC+09:00`, without `Intl`, whose data takes longer to load than a request takes to run. */
function localTime(now: number): string {
  const date = new Date(now)
  const east = -date.getTimezoneOffset()
  const clock = (minutes: number): string => `${twoDigits(Math.floor(minutes / 60))}:${twoDigits(minutes % 60)}`
  const time = clock(date.getHours() * 60 + date.getMinutes())
  return `${date.toDateString()} ${time} UTC${east < 0 ? "-" : "+"}${clock(Math.abs(east))}`
}

let latest = { minute: NaN, text: "" }

function timeNow(now: number): string {
  const minute = Math.floor(now / 60_000)
  if (minute !== latest.minute) latest = { minute, text: localTime(now) }
  return latest.text
}

/** The message that a turn begins with. `body` is already defused, and a message from the user has no `sender`. */
export function envelope(language: Language, sender: string | undefined, body: string, now: number): string {
  const head = sender === undefined ? "" : `${line(language, "sender", sender)}\n`
  return `${head}${body}\n\n${line(language, "time", timeNow(now))}`
}
