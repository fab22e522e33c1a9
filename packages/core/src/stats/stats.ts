// Spend and timings, as a fold over events.
import { Dollars } from "../budget/dollars.ts"
import type { EventRecord } from "../events/event.ts"
import { countedAs } from "../requests/result.ts"
import { localDay } from "../time/local-day.ts"

/** What one servant, model, judge or day came to. `calls` are its turns, attempts, decisions or requests. */
export interface Figures {
  readonly requests: number
  readonly calls: number
  readonly inputTokens: number
  readonly cachedTokens: number
  readonly outputTokens: number
  /** In dollars; null where no price was known. */
  readonly cost: number | null
  /** The models that `cost` leaves out, for want of a price. */
  readonly unpriced?: ReadonlyArray<string>
  readonly p50Ms: number | null
  readonly p95Ms: number | null
}

export interface JudgeFigures extends Figures {
  /** Those of its `requests` in which it asked the decision model. Facts, a person or its lessons decided in the rest. */
  readonly modelRequests: number
  readonly undecidedRate: number
  /** How often each rule fired, by the number that it had at the time. */
  readonly rules: Readonly<Record<string, number>>
}

/** `calls` are the waits that have ended, and the times are theirs. The user is among them, for `ask_user`. */
export interface PersonFigures extends Pick<Figures, "requests" | "calls" | "p50Ms" | "p95Ms"> {
  /** How often each way of settling an item was taken. */
  readonly settled: Readonly<Record<string, number>>
}

type Listed<Row> = ReadonlyArray<{ readonly id: string } & Row>

/** The decision model's tokens are in `decisionModel` and `judges` alone. Its cost is in `total`, `days` and `callers` too. */
export interface Stats {
  readonly total: Figures
  /** A request that a judge returned counts as `returned`, and not as `answered`. */
  readonly statuses: Readonly<Record<string, number>>
  readonly decisionModel: Figures
  readonly servants: Listed<Figures>
  readonly models: Listed<Figures>
  readonly judges: Listed<JudgeFigures>
  /** Absent if nobody has been waited for. */
  readonly people?: Listed<PersonFigures>
  /** Absent if no caller has sent anything. They are counted as `days` are. */
  readonly callers?: Listed<Figures>
  readonly days: Listed<Figures>
}

class Sum {
  requests = 0
  inputTokens = 0
  cachedTokens = 0
  outputTokens = 0
  readonly dollars = new Dollars()
  readonly times: Array<number> = []
  #request: string | undefined

  /** Counts the request once, given that each request's events come together. */
  during({ request }: EventRecord): this {
    if (request !== this.#request) this.requests++
    this.#request = request
    return this
  }

  add(input: number, cached: number, output: number, call: EventRecord<"model" | "decision">): void {
    this.inputTokens += input
    this.cachedTokens += cached
    this.outputTokens += output
    this.dollars.add(call)
  }

  figures(): Figures {
    const { requests, inputTokens, cachedTokens, outputTokens } = this
    const sorted = Float64Array.from(this.times).sort()
    const [p50Ms = null, p95Ms = null] = [0.5, 0.95].map((share) => sorted[Math.ceil(share * sorted.length) - 1])
    return {
      requests,
      calls: sorted.length,
      inputTokens,
      cachedTokens,
      outputTokens,
      cost: null,
      ...this.dollars.total,
      p50Ms,
      p95Ms,
    }
  }
}

class Sums extends Map<string, Sum> {
  of(id: string, record: EventRecord): Sum {
    let sum = this.get(id)
    if (!sum) this.set(id, (sum = new Sum()))
    return sum.during(record)
  }

  listed(): Listed<Figures> {
    return Array.from(this, ([id, sum]) => ({ id, ...sum.figures() })).sort((a, b) => (a.id < b.id ? -1 : 1))
  }
}

const bump = (counts: Record<string, number>, key: string | number): number => (counts[key] = (counts[key] ?? 0) + 1)

function bumpFor(all: Map<string, Record<string, number>>, id: string, key: string | number): void {
  const counts = all.get(id) ?? {}
  all.set(id, counts)
  bump(counts, key)
}

/** `add` takes each request's events together and in order. A request counts toward the day on which it began. */
export function countStats(): { readonly add: (record: EventRecord) => void; readonly result: () => Stats } {
  const [total, decisionModel] = [new Sum(), new Sum()]
  const [servants, models, deciders, people, days] = [new Sums(), new Sums(), new Sums(), new Sums(), new Sums()]
  const [rulings, callers] = [new Sums(), new Sums()]
  const statuses: Record<string, number> = {}
  const fired = new Map<string, Record<string, number>>()
  const settled = new Map<string, Record<string, number>>()
  const began = new Map<string | undefined, number>()
  /** Those that count all of the present request: the total, its day's and its caller's. */
  let wholes = [total]

  function add(record: EventRecord): void {
    switch (record.event) {
      case "request start":
        wholes = [total.during(record), days.of(localDay(record.time), record)]
        if (record.caller !== undefined) wholes.push(callers.of(record.caller, record))
        return began.clear()
      case "request end":
        for (const sum of wholes) sum.times.push(record.elapsed_ms)
        return void bump(statuses, countedAs(record))
      case "turn start":
      case "waiting":
        return void began.set(record.step, record.time)
      case "turn":
        return void servants.of(record.agent, record).times.push(record.time - (began.get(record.step) ?? record.time))
      case "model": {
        const model = models.of(record.model, record)
        model.times.push(record.elapsed_ms)
        for (const sum of record.decides ? [model] : [...wholes, model, servants.of(record.agent, record)])
          sum.add(record.prompt, record.cached, record.output, record)
        // The `decision` that follows has the tokens, but not the cost.
        if (record.decides)
          for (const sum of [...wholes, decisionModel, deciders.of(record.agent, record)]) sum.dollars.add(record)
        return
      }
      case "decision":
        // A fan-out's `judge` line comes only when it is over.
        rulings.of(record.by, record)
        for (const sum of wholes) sum.add(0, 0, 0, record)
        for (const sum of [decisionModel.during(record), deciders.of(record.by, record)]) {
          sum.add(record.input_tokens, 0, record.output_tokens, record)
          sum.times.push(record.elapsed_ms)
        }
        return
      case "judge":
        rulings.of(record.judge, record)
        return bumpFor(fired, record.judge, record.rule)
      case "settled":
        people.of(record.to, record).times.push(record.time - (began.get(record.step) ?? record.time))
        return bumpFor(settled, record.to, record.how)
    }
  }

  // Gates and reviews decide too, and are counted under the decision model alone.
  const judges = (): Stats["judges"] =>
    rulings.listed().flatMap(({ id, requests }) => {
      const asked = (deciders.get(id) ?? new Sum()).figures()
      const counts = fired.get(id)
      if (!counts) return []
      const { none = 0, ...rules } = counts
      const undecidedRate = none / Object.values(counts).reduce((a, b) => a + b)
      return { id, ...asked, requests, modelRequests: asked.requests, undecidedRate, rules }
    })

  const personFigures = ({
    id,
    requests,
    calls,
    p50Ms,
    p95Ms,
  }: Listed<Figures>[number]): Listed<PersonFigures>[number] => ({
    id,
    requests,
    calls,
    p50Ms,
    p95Ms,
    settled: settled.get(id) ?? {},
  })

  return {
    add,
    result: () => ({
      total: total.figures(),
      statuses,
      decisionModel: decisionModel.figures(),
      servants: servants.listed(),
      models: models.listed(),
      judges: judges(),
      ...(people.size > 0 && { people: people.listed().map(personFigures) }),
      ...(callers.size > 0 && { callers: callers.listed() }),
      days: days.listed(),
    }),
  }
}
