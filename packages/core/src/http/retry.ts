// When to try a model again. Chat models and decision models go by the same rules.
import * as Effect from "effect/Effect"
import * as Random from "effect/Random"
import type { HttpHead } from "./http.ts"

/** How long a call goes on trying through an outage: two minutes, and time for the host to be seen to be back. */
const OUTAGE_MS = 150_000
/** A server that asks for a longer wait than this has, in effect, said no. */
const LONGEST_RETRY_AFTER_MS = 120_000
const SHORTEST_PAUSE_MS = 250
const LONGEST_PAUSE_MS = 8000
/** An outage in which nothing has failed for this long is taken to be over. */
const FORGOTTEN_MS = 30_000
/** For failures that are no outage, and that waiting would hardly mend. */
const USUAL_RETRIES = 3
/** How long a call keeps to one model before it turns to a fallback, or gives up on a host that never answered. */
const SOON_MS = 3000
/** Nobody is warned of a shorter wait, or warned twice in quick succession. */
const QUIET_WAIT_MS = 1000
const BETWEEN_WARNINGS_MS = 30_000

export const isRetryableStatus = (status: number): boolean => status === 408 || status === 429 || status >= 500

/** How long the server asked us to wait, if it did. */
export function retryAfterMs({ headers }: Pick<HttpHead, "headers">, now: number): number | undefined {
  const after = String(headers["retry-after"])
  const waits = [Number(headers["retry-after-ms"]), Number(after) * 1000, Date.parse(after) - now]
  return waits.find((ms) => ms >= 0)
}

/** A failure that may pass: a status such as 429 or 503, no connection, or a reply that went wrong. */
export interface RetryableFailure {
  readonly kind: "busy" | "unreachable" | "bad_reply"
  readonly retryAfterMs?: number | undefined
}

/**
 * What all calls to one host know of it. While it is down they take turns to try it, one for each pause, and the
 * first that succeeds lets the rest go. A model that has not failed is not held back by the others at its host.
 */
export class HostHealth {
  /** It has answered before, so a refused connection means a restart and not a wrong address. */
  reached = false
  /** Each model that is failing, with the time before which the host asked not to be called. */
  readonly #failing = new Map<string, number>()
  #downSince = 0
  #failedAt = -Infinity
  #pauseMs = 0
  #nextTurn = 0
  #warnedAt = -Infinity

  openAt(model: string): number {
    const asked = this.#failing.get(model)
    return asked === undefined ? -Infinity : Math.max(asked, this.#nextTurn)
  }

  /** A reply can take minutes, so the pause shrinks for as long as no failure comes back. */
  takeTurn(model: string, now: number): void {
    if (!this.#failing.has(model)) return
    this.#pauseMs /= 2
    this.#nextTurn = now + this.#pauseMs
  }

  failed(model: string, now: number, askedMs = 0): void {
    if (this.#failing.size === 0 || now - this.#failedAt > FORGOTTEN_MS) this.#downSince = now
    this.#failedAt = now
    this.#failing.set(model, Math.max(now + askedMs, this.#failing.get(model) ?? now))
    this.#pauseMs = Math.min(LONGEST_PAUSE_MS, Math.max(SHORTEST_PAUSE_MS, (now - this.#downSince) / 4))
    this.#nextTurn = now + this.#pauseMs
  }

  answered(model: string, now: number): void {
    this.reached = true
    // This success may be of a call that began before the host asked us to wait, so the wait still holds.
    if (now < (this.#failing.get(model) ?? Infinity)) return
    this.#failing.delete(model)
    this.#downSince = this.#nextTurn = now
  }

  /** True for one of the calls that wait, now and then, so that a batch does not print a line for each row. */
  shouldWarn(now: number): boolean {
    if (now - this.#warnedAt < BETWEEN_WARNINGS_MS) return false
    this.#warnedAt = now
    return true
  }
}

/** Gives one `HostHealth` for each base URL. */
export function knownHosts(): (baseUrl: string) => HostHealth {
  const hosts = new Map<string, HostHealth>()
  return (baseUrl) => {
    let host = hosts.get(baseUrl)
    if (!host) hosts.set(baseUrl, (host = new HostHealth()))
    return host
  }
}

/** One call's attempts at one model. With `maxRetries` they are counted, and without it they outlast an outage. */
export class Attempts {
  readonly host: HostHealth
  readonly #model: string
  readonly #maxRetries: number | undefined
  /** A clock that cannot jump. */
  readonly #now: () => number
  #began: number | undefined
  #failingSince: number | undefined
  #failures = 0
  #counted = 0
  #retryAt = -Infinity

  constructor(host: HostHealth, model: string, maxRetries: number | undefined, now: () => number) {
    this.host = host
    this.#model = model
    this.#maxRetries = maxRetries
    this.#now = now
  }

  /** How long until the next attempt may start. A call that has waited a whole outage makes its last one without queueing. */
  waitMs(): number {
    const now = this.#now()
    this.#began ??= now
    const turn = this.#maxRetries === undefined ? this.host.openAt(this.#model) : -Infinity
    if (turn > now) this.#failingSince ??= now
    return Math.max(0, this.#retryAt - now, Math.min(turn, (this.#failingSince ?? now) + OUTAGE_MS) - now)
  }

  /** Whether a wait of `ms` is better than going on to a fallback. */
  isWorthWaiting(ms: number): boolean {
    return this.#maxRetries !== undefined || this.#now() + ms < (this.#began ?? Infinity) + SOON_MS
  }

  /** Whether, after `ms` more, the call will have been held up for long enough that its caller should be told. */
  isHeldUp(ms: number): boolean {
    const now = this.#now()
    return now + ms - (this.#failingSince ?? now) >= QUIET_WAIT_MS
  }

  start(): void {
    this.host.takeTurn(this.#model, this.#now())
  }

  /** The host replied, or refused for a reason that has nothing to do with an outage. */
  answered(): void {
    this.host.answered(this.#model, this.#now())
  }

  /** Gives whether there is to be another attempt. */
  failed({ kind, retryAfterMs: askedMs }: RetryableFailure): Effect.Effect<boolean> {
    return Effect.map(Random.next, (jitter) => {
      const now = this.#now()
      this.host.reached ||= kind !== "unreachable"
      if ((askedMs ?? 0) > LONGEST_RETRY_AFTER_MS) return false
      const isOutage = kind !== "bad_reply" && this.host.reached
      if (isOutage) this.host.failed(this.#model, now, askedMs)
      const backOff = Math.min(LONGEST_PAUSE_MS, SHORTEST_PAUSE_MS * 2 ** this.#failures++)
      this.#retryAt = now + (askedMs ?? backOff * (1 - jitter / 2))
      this.#failingSince ??= now

      if (this.#maxRetries !== undefined) return this.#failures <= this.#maxRetries
      if (isOutage) return now < this.#failingSince + OUTAGE_MS
      return ++this.#counted <= USUAL_RETRIES && (this.host.reached || this.isWorthWaiting(0))
    })
  }
}

interface Candidate {
  readonly attempts: Attempts
}

/** The first that is ready or soon will be. If none is, then the one that will be ready first. */
function soonest<C extends Candidate>([first, ...rest]: readonly [C, ...Array<C>]): [candidate: C, waitMs: number] {
  const ms = first.attempts.waitMs()
  const [second, ...others] = rest
  if (!second || first.attempts.isWorthWaiting(ms)) return [first, ms]
  const later = soonest([second, ...others])
  return later[1] <= ms ? later : [first, ms]
}

/** Waits until one of a model and its fallbacks may be tried, and gives it. `onHeldUp` hears of each long wait. */
export function nextAttempt<C extends Candidate>(
  candidates: readonly [C, ...Array<C>],
  onHeldUp: (candidate: C) => void,
): Effect.Effect<C> {
  const [candidate, ms] = soonest(candidates)
  if (ms === 0) {
    candidate.attempts.start()
    return Effect.succeed(candidate)
  }
  if (candidate.attempts.isHeldUp(ms)) onHeldUp(candidate)
  // Short sleeps, since another call may find at any moment that the host is back.
  return Effect.flatMap(Effect.sleep(Math.ceil(Math.min(ms, SHORTEST_PAUSE_MS))), () =>
    nextAttempt(candidates, onHeldUp),
  )
}
