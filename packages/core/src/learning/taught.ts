// A lesson as the journal keeps it: with the call that it came of, and how that call's route compares.
import { hash } from "node:crypto"
import * as Function from "effect/Function"
import type { DecisionEndpoint, DecisionRequest } from "../decision/decision-model.ts"
import type { Earlier } from "../decision/earlier.ts"
import type { Answers } from "../decision/question.ts"
import type { EventRecord } from "../events/event.ts"
import { type Circumstances, destinationOf, evaluate, routeKey } from "../judges/evaluate.ts"
import { actionsOf, type JudgeFile } from "../judges/judge.ts"
import type { Workspace } from "../workspace/workspace.ts"
import { labelsIn } from "./labels.ts"
import type { Lesson } from "./lesson.ts"

type State = DecisionRequest["state"]

/** `taughtBy` for the village's decision model. */
export const BY_MODEL = "model"

/** One call of a judge. */
export interface CallPlace {
  readonly judge: string
  readonly request: string
  readonly step: string
  /** When its request arrived. */
  readonly time: number
}

export interface Taught extends CallPlace {
  readonly lesson: Lesson
  /** Unless the teacher decided the call: the `routeName` that it took, and the one that it should have taken. */
  readonly routes?: { readonly taken: string; readonly meant: string } | undefined
  /** What a model's audit cost. It comes after the request, and so is not among the request's own events. */
  readonly spent?: ReadonlyArray<EventRecord> | undefined
}

/** All that statistics need of a lesson. It holds no message. */
export interface LessonOutline extends Omit<Taught, "lesson">, Pick<Lesson, "kind"> {
  readonly chance?: number | undefined
}

/** A call that the local model has decided, and that its teacher has yet to answer. */
export interface PendingAudit extends CallPlace, Required<Pick<Lesson, "state" | "known" | "guess">> {
  /** The `routeName` that it took. */
  readonly taken: string
}

/** A lesson that a replay teaches again gets the same id. */
export function taughtAt(
  { judge, request, step, time }: CallPlace,
  lesson: Omit<Lesson, "id">,
  more?: Pick<Taught, "routes" | "spent">,
  /** Tells apart the corrections of one call. */
  occasion: string | number = "",
): Taught {
  const id = hash("sha256", JSON.stringify([request, step, lesson.kind, lesson.answers, occasion])).slice(0, 24)
  return { judge, request, step, time, lesson: { id, ...lesson }, ...more }
}

export const nameOfDestination = (to: ReadonlyArray<string>): string => routeKey(to) || "(return)"

/** Such a judge is a classifier, and its verdict is all that its caller wants. */
const onlyReturns = Function.memoize((file: JudgeFile) => actionsOf(file).every(({ action }) => action.do === "return"))

/**
 * What these answers do with a message, such as `ix,zari`, `cards then qa` or `(return: team=cards)`. The promise is about
 * this: two sets of answers agree if it is the same for both. `before` is the `routeBefore` that a `stay` repeats.
 */
export function routeName(
  file: JudgeFile,
  answers: Answers,
  known: Circumstances | undefined,
  before: string | undefined,
): string {
  const ruling = evaluate(file, answers, known)
  if (ruling.rule === "none") return "(undecided)"
  if (ruling.do === "stay") return before ?? "(stay)"
  if (ruling.do !== "return") return [nameOfDestination(destinationOf(ruling)), ...ruling.then].join(" then ")
  const verdict = (): string => Array.from(labelsIn(answers), (label) => label.join("=")).join()
  const said = ruling.reply ?? (onlyReturns(file) ? verdict() : ruling.note)
  return said === undefined ? nameOfDestination([]) : `(return: ${said})`
}

/** Whether a `routeName` delivers to the same members as the `routeBefore`. */
export const goesOn = (route: string, before: string): boolean =>
  route === before || route.startsWith(`${before} then `)

export const isCorrection = (kind: Lesson["kind"]): boolean => kind === "correction" || kind === "forward"

/** A call's last correction replaces those before it. */
export function withoutReplaced<Each extends Pick<Taught, "request" | "step">>(
  all: ReadonlyArray<Each>,
  corrects: (each: Each) => boolean,
): Array<Each> {
  const last = new Map(all.filter(corrects).map((each) => [`${each.request} ${each.step}`, each]))
  return all.filter((each) => !corrects(each) || last.get(`${each.request} ${each.step}`) === each)
}

/** All that one judge has been taught, oldest first. */
export class Notebook {
  readonly taught: ReadonlyArray<Taught>
  /** A correction whose route implies no answer has nothing to teach a model. */
  readonly lessons: ReadonlyArray<Lesson>
  readonly #corrected: ReadonlyMap<unknown, ReadonlyArray<Taught>>

  constructor(all: ReadonlyArray<Taught>) {
    this.taught = withoutReplaced(all, ({ lesson }) => isCorrection(lesson.kind))
    const labelled = this.taught.filter(({ lesson }) => lesson.answers.length > 0)
    this.lessons = labelled.map(({ lesson }) => lesson)
    const corrected = labelled.filter(
      (each) => isCorrection(each.lesson.kind) || each.routes?.taken !== each.routes?.meant,
    )
    this.#corrected = Map.groupBy(corrected, ({ lesson }) => lesson.state.message)
  }

  /** The last time that somebody corrected this very message, or an audit found it misrouted. */
  correctionOf(state: State): Taught | undefined {
    return this.#corrected.get(state.message)?.findLast(({ lesson }) => meansTheSame(lesson.state, state))
  }
}

/** Where the judge last delivered in the conversation. */
export const routeBefore = ({ earlier = [] }: State): string | undefined => {
  const last = (earlier as ReadonlyArray<Earlier>).findLast(({ to }) => to.length > 0)
  return last && routeKey(last.to)
}

/** "Yes please" means one thing after a question about cards, and another after one about refunds. */
function meansTheSame(corrected: State, state: State): boolean {
  const [before, now] = [routeBefore(corrected), routeBefore(state)]
  return corrected.request === state.request && (before === undefined || now === undefined || before === now)
}

export const DEFAULT_PUPIL: DecisionEndpoint = {
  provider: "local",
  baseUrl: "",
  model: undefined,
  apiKey: undefined,
  timeoutSecs: undefined,
  inputPerMtok: 0,
}

/** The model that learns: the village's own decision model if that is `local`, or else the default for its language. */
export const pupilOf = Function.memoize(({ decisionModel, world }: Workspace): DecisionEndpoint => ({
  ...DEFAULT_PUPIL,
  model: decisionModel?.provider === "local" ? decisionModel.model : undefined,
  language: world.language,
}))
