// The local model never repeats a mistake that somebody has corrected, however many other cases speak for it.
import { isDeepStrictEqual } from "node:util"
import { decided, type Decision, type DecisionRequest, type Example } from "@village/core/decision/decision-model"
import type { Answers } from "@village/core/decision/question"
import { answersFrom, type Labels, labelsIn } from "@village/core/learning/labels"
import type { Course } from "@village/core/learning/learner"
import type { Lesson } from "@village/core/learning/lesson"
import type { JournalError } from "@village/store/journal/database"
import { readLatestLessons, type StoredLesson } from "@village/store/journal/lessons"
import { readSteps } from "@village/store/journal/steps"
import { judgeExamples } from "@village/workspace/cases"
import * as Effect from "effect/Effect"
import * as Function from "effect/Function"
import type { Models } from "../models/models.ts"
import type { Runtime } from "../state/running.ts"
import { type LearningJudge, notebookOf, type Studies } from "./course.ts"

interface Corrections extends Pick<Studies, "store" | "notebook"> {
  readonly course: Pick<Course, "file" | "examples">
}

/**
 * The answers for a message that is identical to a corrected one. A correction may label only some of the questions, and
 * the others are then answered as they were in the corrected call.
 */
export const correctedAnswers = Effect.fnUntraced(function* (
  { store, course: { file, examples }, notebook }: Corrections,
  state: DecisionRequest["state"],
): Effect.fn.Return<Answers | undefined, JournalError> {
  const correction = notebook.correctionOf(state)
  if (!correction) return undefined
  const { lesson, request, step } = correction
  const labels = labelsNow(lesson, examples)
  const taught = answersFrom(file.questions, labels)
  if (taught.length === file.questions.size) return taught
  if (taught.length < labels.size) return undefined

  const former = (yield* readSteps(store, request)).flatMap((stored) =>
    stored.step === step && stored.kind === "decision" && stored.value.decided ? stored.value.answers : [],
  )
  const stillValid = new Set(answersFrom(file.questions, labelsIn(former)).map(({ question }) => question))
  const given = [...taught, ...former.filter(({ question }) => stillValid.has(question))]
  const answers = [...file.questions.keys()].flatMap((name) => given.find(({ question }) => question === name) ?? [])
  return answers.length === file.questions.size ? answers : undefined
})

/** `judge case` wrote a line too, which counts if it has been edited since. Another conversation may have the same words. */
function labelsNow({ kind, state, answers }: Lesson, examples: ReadonlyArray<Example>): Labels {
  const given = labelsIn(answers)
  if (kind !== "correction") return given
  const written = examples.flatMap((each) =>
    each.message === state.message && each.answers.size > 0 ? each.answers : [],
  )
  return written.some((labels) => isDeepStrictEqual(labels, given)) ? given : (written.at(-1) ?? given)
}

/** By judge, for the whole process: in a cluster each conversation has a store of its own. */
const lastRead = Function.memoize((_models: Models) => new Map<string, ReadonlyArray<StoredLesson>>())

/** The same, for a judge with no `[learning]`. */
export const correctedDecision = Effect.fnUntraced(function* (
  { models, store }: Pick<Runtime, "models" | "store">,
  dir: string,
  { id, file }: Pick<LearningJudge, "id" | "file">,
  state: DecisionRequest["state"],
): Effect.fn.Return<Decision | undefined, JournalError> {
  const lessons = yield* readLatestLessons(store, id, lastRead(models).get(id) ?? [])
  lastRead(models).set(id, lessons)
  if (lessons.length === 0) return undefined
  const examples = yield* Effect.orElseSucceed(judgeExamples(dir, { id, file }), () => [])
  const answers = yield* correctedAnswers({ store, notebook: notebookOf(lessons), course: { file, examples } }, state)
  return answers && decided(answers)
})
