import type { Answer, Question } from "@village/core/decision/question"
import type { LoadedJudge } from "@village/workbench/judges/loaded-judge"
import { type TryResult, tryJudge } from "@village/workbench/judges/try"
import type { RuleExplanation } from "@village/workbench/scoring/explain"
import * as Effect from "effect/Effect"
import { ExitCode } from "../program/exit-code.ts"
import type { Handler } from "../program/lazy.ts"
import { messageOf } from "../program/message.ts"
import { note, print, printJson, styled } from "../terminal/output.ts"
import { printTable } from "../terminal/table.ts"
import { decisionModelFor } from "./decision-model.ts"
import { type JudgeInput, openJudge, showRoute, showRule } from "./open-judge.ts"

const BAR_WIDTH = 20
/** Of a choice with more options than this, those that round to nothing are left out. */
const ALWAYS_SHOWN = 10

export const tryOne: Handler<JudgeInput & { readonly message: string }> = Effect.fnUntraced(function* (input) {
  const loaded = yield* openJudge(input)
  const message = yield* messageOf([input.message])
  const tried = yield* tryJudge(loaded, yield* decisionModelFor(loaded), message)
  if (input.json) printJson(tried)
  else if (tried.outcome === "undecided") note(`undecided (${tried.reason}): ${tried.detail}. No rule ran.`)
  else show(loaded, tried)
  return tried.outcome === "undecided" ? ExitCode.undecided : ExitCode.ok
})

function show({ file }: LoadedJudge, tried: TryResult): void {
  for (const [name, question] of file.questions) showAnswer(question, tried.answers[name]!)
  for (const rule of tried.rules) showExplanation(rule, tried.rule)
  if (tried.rules.length > 0) print()
  print(styled("bold", `${showRule(tried.rule)} → ${showRoute(tried.to)}`), ` (${tried.outcome})`)
  if (tried.note) print(`note: ${tried.note}`)
}

function showAnswer(question: Question, answer: Answer): void {
  const value = answer.type === "noul" ? answer.value.toFixed(2) : answer.value
  const figures = Object.entries(answer).filter(([field]) => ["p", "margin", "mean"].includes(field))
  print(
    styled("bold", `${answer.question} = ${value}`),
    ...figures.map(([field, n]) => `  ${field}=${Number(n).toFixed(2)}`),
  )

  const probabilities = answer.type === "noul" ? [answer.value] : answer.probabilities
  const rows = labelsOf(question).map((label, i) => ({ label, p: probabilities[i]! }))
  const shown = rows.length > ALWAYS_SHOWN ? rows.filter(({ p }) => p > 0).toSorted((a, b) => b.p - a.p) : rows
  printTable(
    [],
    shown.map(({ label, p }) => [`  ${label}`, styled("cyan", bar(p)), p.toFixed(2)]),
  )
  if (shown.length < rows.length) print(styled("dim", `  and ${rows.length - shown.length} more at 0.00`))
  print()
}

function labelsOf(question: Question): ReadonlyArray<string> {
  if (question.type === "choice") return [...question.options.keys()]
  return question.type === "score" ? question.levels.map((level, i) => `${i + 1} ${level}`) : ["true"]
}

const bar = (p: number): string => "█".repeat(Math.round(p * BAR_WIDTH)).padEnd(BAR_WIDTH, "░")

function showExplanation({ rule, when, holds, because }: RuleExplanation, ran: TryResult["rule"]): void {
  const heading = `${showRule(rule)}: ${when.trim().replaceAll(/\s+/g, " ")}`
  if (rule === ran) return print(styled("green", `✓ ${heading}`))
  if (holds) return print(styled("dim", `· ${heading} (true, but ${showRule(ran)} comes first)`))
  print(styled("red", "✗"), ` ${heading}`)
  for (const reason of because) {
    print(styled("dim", `    ${reason.comparison} is ${reason.holds}: ${reason.subject} is ${reason.value}`))
  }
}
