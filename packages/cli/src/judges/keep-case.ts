import { caseToJson, expectFromWords } from "@village/core/judges/case"
import { invalid, quoted } from "@village/core/problems/problem"
import { openJournal } from "@village/village/open/journal"
import { keepCase } from "@village/workbench/judges/keep-case"
import { casesPath } from "@village/workspace/cases"
import * as Effect from "effect/Effect"
import type { Handler } from "../program/lazy.ts"
import { print, printJson } from "../terminal/output.ts"
import { openJudge, showRoute } from "./open-judge.ts"

interface Input {
  readonly id: string
  readonly request: string
  readonly expect: string | undefined
  readonly answer: ReadonlyArray<string>
  readonly call: number | undefined
  readonly json: boolean
}

export const keep: Handler<Input> = Effect.fnUntraced(function* (input) {
  const { id, request, call, expect, answer } = input
  const unpaired = answer.find((pair) => !pair.includes("="))
  if (unpaired !== undefined)
    return yield* invalid(`${quoted(unpaired)} is not an answer`, "write `--answer QUESTION=LABEL`")
  const loaded = yield* openJudge({ ...input, file: undefined })
  const kept = yield* keepCase(loaded, yield* openJournal(loaded.workspace.dir), {
    request,
    call,
    expect: expect && expectFromWords(expect),
    answers: Object.fromEntries(answer.map((pair) => pair.split(/=(.*)/s))),
  })
  if (input.json) printJson(caseToJson(kept))
  else print(`Added ${casesPath(id)}:${kept.line}${kept.expect ? `, which expects: ${showRoute(kept.expect)}` : ""}.`)
})
