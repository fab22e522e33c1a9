// One judge's local model: what it knows, what the evidence lets it do, and which calls its teacher must see.
import { hash } from "node:crypto"
import { setImmediate } from "node:timers/promises"
import { labelsOf } from "@village/core/judges/implied"
import type { JudgeFile } from "@village/core/judges/judge"
import { type Supported, talliesOf, thresholdFor, type Trial, wrongAt } from "@village/core/learning/bound"
import { labelsIn } from "@village/core/learning/labels"
import type { Advice, Course, Preview, Progress } from "@village/core/learning/learner"
import type { Lesson } from "@village/core/learning/lesson"
import { goesOn } from "@village/core/learning/taught"
import * as Effect from "effect/Effect"
import * as Function from "effect/Function"
import { Evidence } from "./evidence.ts"
import { Memory, messageOf } from "./memory.ts"
import { type Call, CLEAR_LEAD, type Opinion, opinionOf, routeOf } from "./opinion.ts"

/** The outcome of a test of the model. */
export interface Standing {
  /** How many lessons and samples there were. */
  readonly lessons: number
  readonly samples: number
  readonly supported: Supported | undefined
  /** That of the last test which it passed, even if it has failed since. */
  readonly threshold: number
  /** The share of calls that the model could take if the trials were believed as they stand, less the share that it may. */
  readonly heldBack: number
}

/** Each from 0 to 1, at random. */
interface Draws {
  readonly toBuy: number
  readonly toAudit: number
}

/** When every call goes to the teacher, they are all a fair sample. */
export const ASK_ALL = { do: "ask", guess: { chance: 1, sampled: true } } satisfies Advice

const UNTESTED: Standing = { lessons: 0, samples: 0, supported: undefined, threshold: Infinity, heldBack: 0 }

/** A sample is bought until it has room for this many errors. Beyond that, audits are enough. */
const ERRORS_WANTED = 40
const MOST_TRIALS = 5000
/** Sure calls go to the teacher at this many times the share that is held back for want of evidence. */
const SAMPLING = 3
/** A model that may do nothing is tested over and over, and must not get its start by luck. */
const FIRST_RISK = 0.02
/** It is tested again when its lessons, or its samples, have grown by this share. */
const GROWTH = 0.08
/** With a smaller lead the model is right about half the time, so it asks even if the average has room for that. */
const TOSS_UP = 0.1
const RECENT_CALLS = 500
const SLICE_MS = 4

/** Like `Array.map`, but requests go on between slices of it. */
export const mapInSlices = Effect.fnUntraced(function* <A, B>(items: ReadonlyArray<A>, change: (item: A) => B) {
  const changed: Array<B> = []
  let pausedAt = performance.now()
  for (const item of items) {
    changed.push(change(item))
    if (performance.now() - pausedAt < SLICE_MS) continue
    yield* Effect.promise(() => setImmediate())
    pausedAt = performance.now()
  }
  return changed
})

/** Of what the teacher is asked, and what it may answer. A description can be reworded without losing the evidence. */
export const digestOfQuestions = Function.memoize(({ questions }: JudgeFile): string => {
  const asked = Array.from(questions, ([name, question]) => [name, question.ask, labelsOf(question)])
  return hash("sha256", JSON.stringify(asked)).slice(0, 16)
})

export class Pupil {
  readonly memory: Memory
  readonly lessons: Array<Lesson> = []
  standing = UNTESTED
  readonly #course: Pick<Course, "file" | "precision" | "examples">
  #evidence = new Evidence()
  /** Its confidence in the latest calls. */
  readonly #recent: Array<number> = []
  /** How many lessons there were when the evidence last started again. */
  #since = 0
  /** How many there were at the call that showed the change. A person may answer that call much later. */
  #drawnFrom = 0

  constructor({ file, precision, examples }: Course) {
    this.#course = { file, precision, examples }
    this.memory = new Memory(file)
  }

  learn(lesson: Lesson, vector: Float32Array): void {
    const { file, precision } = this.#course
    const { kind, state, known, guess } = lesson
    const source = kind === "asked" || kind === "audit" ? "teacher" : "correction"
    const message = this.memory.add(messageOf(state, vector), labelsIn(lesson.answers), source)
    this.lessons.push(lesson)
    // A label for other questions, or for a call from before a change, still teaches. But it says nothing of today.
    if (source === "correction" || guess?.questions !== digestOfQuestions(file)) return
    if ((guess.lessons ?? 0) < this.#drawnFrom) return

    const call = { message, known }
    const route = routeOf(file, lesson.answers, call)
    const guessed = guess.answers && routeOf(file, guess.answers, call)
    if (guessed && this.#evidence.isRefutedByAudit(guessed !== route, precision)) {
      // The teacher may have changed its mind.
      this.memory.doubt((item) => item.source === "teacher" && item !== message)
      this.#startAgain()
    } else if (guess.afterChange) this.#startAgain(guess.lessons)
    else if (this.#evidence.isRefutedByLesson(route)) this.#startAgain()
    else if (guess.sampled) this.#evidence.add({ ...call, route })
  }

  #startAgain(drawnFrom = this.lessons.length): void {
    // A count from before some lessons were deleted would shut out those that are still to come.
    this.#drawnFrom = Math.min(drawnFrom, this.lessons.length)
    this.#evidence = new Evidence()
    this.#recent.length = 0
    this.#since = this.lessons.length
    this.standing = UNTESTED
  }

  /** Takes up the standing that the first of its lessons earned in another process, unless the traffic has changed since. */
  resume(standing: Standing): void {
    if (standing.lessons > this.#since) this.standing = standing
  }

  get #samplesWanted(): number {
    return Math.min(MOST_TRIALS, Math.round(ERRORS_WANTED / (1 - this.#course.precision)))
  }

  get isTestDue(): boolean {
    const { lessons, samples } = this.standing
    return this.lessons.length > lessons * (1 + GROWTH) || this.#evidence.samples.length > samples * (1 + GROWTH)
  }

  /** Tries each sample on the model without that sample, and sets the threshold by how it does. */
  test(): Effect.Effect<void> {
    const { file, precision } = this.#course
    const evidence = this.#evidence
    const counts = { lessons: this.lessons.length, samples: evidence.samples.length }
    const trialsByText = new Map<string, Trial>()
    const tried = mapInSlices(evidence.samples.slice(-2 * this.#samplesWanted), (sample) => {
      const { text, after } = sample.message
      const { route, confidence } = opinionOf(file, this.memory.votesWithout(sample.message), sample)
      // The teacher kept the sample's conversations on track. Alone, the model would have followed its own mistakes.
      const followed = after && goesOn(sample.route, after.route) ? trialsByText.get(after.text) : undefined
      const trial = { confidence, right: route === sample.route, misledAt: followed && wrongAt(followed) }
      if (confidence >= TOSS_UP) trialsByText.set(text, trial)
      return trial
    })
    return Effect.map(tried, (all) => {
      if (evidence !== this.#evidence) return
      const trials = all.filter(({ confidence }) => confidence >= TOSS_UP)
      const ofAll = (share: number): number => share && (share * trials.length) / all.length
      const hasStarted = this.standing.supported ?? thresholdFor(trials, precision, FIRST_RISK)
      const found = hasStarted && thresholdFor(trials, precision)
      const heldBack = ofAll(bestShare(trials, precision) - (found?.share ?? 0))
      const supported = found && this.#keptToShare({ ...widened(found), share: ofAll(found.share) }, all.length)
      this.standing = { ...counts, supported, threshold: (supported ?? this.standing).threshold, heldBack }
    })
  }

  /**
   * A sample that is left out leaves a gap: the model never asked about its near copies. So live calls can look surer than
   * the trials did, and until audits bear them out, no more of them may pass than the share that was tested.
   */
  #keptToShare(supported: Supported, trials: number): Supported {
    if (this.#recent.length < RECENT_CALLS / 10 || this.#evidence.isBorneOut(this.#course.precision)) return supported
    const { share } = supported
    // The promise would hold even if every other call passed, and was wrong.
    if (share * supported.precision >= this.#course.precision) return supported
    // A small sample may have been easier than the traffic, so it has 90% confidence taken off its share.
    const luck = 1.28 * Math.sqrt((share * (1 - share)) / trials) * Math.max(0, 1 - trials / this.#samplesWanted)
    const surestFirst = this.#recent.toSorted((a, b) => b - a)
    const last = surestFirst[Math.ceil((share - luck) * (surestFirst.length - 1))]!
    return last > supported.threshold ? { ...supported, threshold: last, share: share - luck } : supported
  }

  get progress(): Progress {
    const { samples, supported } = this.standing
    const learnt = this.#course.examples.length + this.lessons.length
    return { learnt, evidence: Math.min(samples, 2 * this.#samplesWanted), ...(supported && { alone: supported }) }
  }

  #opinionOn(call: Call): Opinion {
    return opinionOf(this.#course.file, this.memory.votesOn(call.message), call)
  }

  preview(call: Call): Preview {
    const { answers, confidence } = this.#opinionOn(call)
    return { answers, isAlone: confidence >= (this.standing.supported?.threshold ?? Infinity) }
  }

  advise(call: Call, audit: number, draws: Draws): Advice {
    const { supported, threshold, heldBack } = this.standing
    if (threshold === Infinity) return ASK_ALL
    const { answers, confidence } = this.#opinionOn(call)
    const isAlone = confidence >= threshold
    if (this.#recent.push(confidence) > RECENT_CALLS) this.#recent.shift()
    // A model that has lost its standing is still watched, to tell whether that was bad luck or a change.
    if (!supported) return { do: "ask", guess: { ...ASK_ALL.guess, ...(isAlone && { answers }) } }
    if (this.#evidence.isRefutedByCall(isAlone, supported.share)) {
      this.#startAgain()
      return { do: "ask", guess: { chance: 1, afterChange: true } }
    }

    // Both draws are blind to the message, which is what makes the sample fair.
    const sampling = this.#evidence.samples.length < this.#samplesWanted ? SAMPLING * heldBack : 0
    const isBought = draws.toBuy < sampling
    const isAudited = draws.toAudit < audit
    if (!isAlone) return { do: "ask", guess: { chance: 1, sampled: isBought || isAudited } }
    if (isBought) return { do: "ask", guess: { chance: Math.min(1, sampling), sampled: true, answers } }
    return isAudited
      ? { do: "audit", answers, guess: { chance: audit, sampled: true, answers } }
      : { do: "decide", answers }
  }
}

/** If every trial passed, so does any lower threshold. Mail from a template would otherwise set it all but out of reach. */
const widened = (found: Supported): Supported =>
  found.share === 1 ? { ...found, threshold: Math.min(found.threshold, CLEAR_LEAD) } : found

/** The largest share of the trials, surest first, of which enough were right. */
function bestShare(trials: ReadonlyArray<Trial>, precision: number): number {
  const best = talliesOf(trials).findLast(({ count, errors }) => count - errors >= precision * count)
  return best ? best.count / trials.length : 0
}
