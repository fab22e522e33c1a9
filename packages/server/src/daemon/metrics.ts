// This process's events, counted for Prometheus.
import { unpricedIn } from "@village/core/budget/dollars"
import type { EventRecord } from "@village/core/events/event"
import type { Village } from "@village/runtime/requests/village"
import { DAEMONS } from "@village/store/journal/database"
import { forOnlookers } from "@village/store/journal/journal"
import { countAsleep } from "@village/store/journal/sleep"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Metric from "effect/Metric"
import * as PrometheusMetrics from "effect/observability/PrometheusMetrics"
import type * as Scope from "effect/Scope"

const SECONDS = [0.01, 0.05, 0.25, 1, 2.5, 5, 10, 30, 60, 300, 1800]

/** Counts from now until the scope closes, and gives an effect that reads the counts. */
export const watchMetrics = Effect.fnUntraced(function* (
  village: Village["Service"],
): Effect.fn.Return<Effect.Effect<string>, never, Scope.Scope> {
  const registry = Context.make(Metric.MetricRegistry, new Map())

  /** A metric's series, by their labels' values. Each is made once, since most events update several. */
  function family(make: (attributes: Record<string, string>) => Metric.Metric<number, unknown>, labels: Array<string>) {
    const series = new Map<string, Metric.Metric<number, unknown>>()
    return (amount: number, ...values: Array<string>): void => {
      const key = values.join(" ")
      let metric = series.get(key)
      if (!metric) series.set(key, (metric = make(Object.fromEntries(labels.map((label, at) => [label, values[at]!])))))
      metric.updateUnsafe(amount, registry)
    }
  }
  const counter = (name: string, description: string, ...labels: Array<string>) =>
    family((attributes) => Metric.counter(`village_${name}_total`, { description, attributes }), labels)
  const seconds = (name: string, description: string, ...labels: Array<string>) =>
    family(
      (attributes) =>
        Metric.histogram(`village_${name}_seconds`, { description, attributes, boundaries: [...SECONDS, Infinity] }),
      labels,
    )

  const running = family(() => Metric.gauge("village_requests_running", { description: "Unfinished requests" }), [])
  const requests = counter("requests", "Requests that have ended", "status")
  const requestTime = seconds("request_duration", "From a request's arrival to its end")
  const turns = counter("turns", "Turns that have ended", "agent", "stop")
  const modelCalls = counter("model_calls", "Attempts at chat models", "model", "outcome")
  const modelTime = seconds("model_duration", "The length of an attempt at a chat model", "model")
  const tokens = counter("tokens", "Chat models' tokens; input includes cached", "model", "kind")
  const decisionTokens = counter("decision_tokens", "The decision model's tokens", "by")
  const dollars = counter("cost_dollars", "The cost of the calls whose prices are known")
  const unpriced = counter("unpriced_calls", "Calls that village_cost_dollars_total leaves out", "model")
  const tools = counter("tool_calls", "Tool calls", "name", "ok")
  const verdicts = counter("judge_calls", "Calls of judges", "judge", "rule", "outcome")
  const refusals = counter("refusals", "Deliveries that were refused", "reason")

  function count(record: EventRecord): void {
    if ("cost" in record && record.cost) dollars(record.cost)
    const leftOut = (record.event === "model" || record.event === "decision") && unpricedIn(record)
    if (leftOut) unpriced(1, leftOut)
    switch (record.event) {
      case "request end":
        requests(1, record.status)
        return requestTime(record.elapsed_ms / 1000)
      case "turn":
        return turns(1, record.agent, record.stop)
      case "model":
        modelCalls(1, record.model, record.outcome)
        tokens(record.prompt, record.model, "input")
        tokens(record.cached, record.model, "cached")
        tokens(record.output, record.model, "output")
        return modelTime(record.elapsed_ms / 1000, record.model)
      case "decision":
        return decisionTokens(record.input_tokens + record.output_tokens, record.by)
      case "tool":
        return tools(1, record.name, String(record.ok))
      case "judge":
        return verdicts(1, record.judge, String(record.rule), record.outcome)
      case "ask refused":
        return refusals(1, record.reason)
    }
  }

  const unsubscribe = village.events.subscribe(count)
  yield* Effect.addFinalizer(() => Effect.sync(unsubscribe))
  const store = forOnlookers(village.store)
  /** Those that sleep are counted by the daemon that would wake them. */
  const asleep = Effect.flatMap(
    countAsleep(store),
    Effect.filter(({ owner }) =>
      Effect.map(store.isAlive(owner), (isAlive) => !isAlive || owner === store.owner || owner === DAEMONS),
    ),
  )
  return Effect.map(
    Effect.orElseSucceed(asleep, () => []),
    (counts) => {
      running(counts.reduce((sum, { count }) => sum + count, village.running()))
      return PrometheusMetrics.formatUnsafe(registry)
    },
  )
})
