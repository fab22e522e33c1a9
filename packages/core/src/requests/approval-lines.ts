// What a servant asks for, as a person reads it. A model wrote it, so nothing in it can hide, move or pass for our words.
import type { ApprovalRequest } from "./approval.ts"

export const visible = (text: string): string =>
  text.replaceAll(/[\p{C}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]/gu, (unseen) =>
    unseen === "\n" ? "\\n" : `\\u{${unseen.codePointAt(0)?.toString(16)}}`,
  )

/** Quotes show where each argument ends. */
const quoted = (word: string): string => (/^[\w@%+=:,./-]+$/.test(word) ? word : JSON.stringify(word))

export const shellWords = (words: ReadonlyArray<string>): string => words.map(quoted).join(" ")

/** One line, or for a plan one for each task. Nothing is cut, since what is not seen cannot be judged. */
export function linesOf({ kind, subject, detail }: ApprovalRequest): ReadonlyArray<string> {
  // The plan that was first asked about has gone with its conversation.
  if (kind === "plan" && subject.length === 0) return ["any plan"]
  const lines = kind === "plan" ? subject : [[...subject.map(quoted), ...(detail ? [detail] : [])].join(" ")]
  return lines.map(visible)
}
