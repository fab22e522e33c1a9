// OpenTelemetry's variables, read as its specification says: a value that cannot be used is reported, and then ignored.
import { unescape } from "node:querystring"
import { quoted } from "@village/core/problems/problem"

export interface ExportSettings {
  readonly url: URL
  readonly protocol: "http/protobuf" | "http/json"
  readonly headers: Readonly<Record<string, string>>
  readonly compression: "gzip" | "none"
  readonly timeoutMs: number | undefined
  /** Paths of PEM files. */
  readonly tls: Readonly<Record<"ca" | "cert" | "key", string | undefined>>
  readonly batching: Readonly<Record<"exportInterval" | "maxBatchSize" | "maxQueueSize", number | undefined>>
  readonly sampler: { readonly ratio: number; readonly parentBased: boolean }
  readonly resource: Readonly<Record<string, string>>
  /** Whether a caller's `traceparent` counts. */
  readonly joinsCallers: boolean
}

type Variables = ReadonlyMap<string, string>
type Warn = (message: string) => void

const SAMPLERS = [
  "parentbased_always_on",
  "parentbased_always_off",
  "parentbased_traceidratio",
  "always_on",
  "always_off",
  "traceidratio",
] as const

const isHeader = ([name, value]: [string, string]): boolean => /^[\w.-]+$/.test(name) && /^[ -~]*$/.test(value)

/** Undefined when nothing is to be exported, or nothing can be. */
export function exportSettings(variables: Variables, warn: Warn): ExportSettings | undefined {
  const read = reader(variables, warn)
  /** Each of the exporter's variables has a form for traces alone, which wins. */
  const otlp = (name: string): string =>
    variables.has(`OTEL_EXPORTER_OTLP_TRACES_${name}`)
      ? `OTEL_EXPORTER_OTLP_TRACES_${name}`
      : `OTEL_EXPORTER_OTLP_${name}`
  function off(why: string): undefined {
    warn(`no traces are exported: ${why}`)
    return undefined
  }

  const exporters = read.list("OTEL_TRACES_EXPORTER") ?? ["otlp"]
  if (read.oneOf("OTEL_SDK_DISABLED", ["false", "true"]) === "true" || exporters.includes("none")) return undefined
  if (!exporters.includes("otlp")) return off("OTEL_TRACES_EXPORTER does not list `otlp`, which is the only one here.")

  const protocol = read.oneOf(otlp("PROTOCOL"), ["http/protobuf", "http/json", "grpc"])
  if (protocol === "grpc") {
    const fix = "Set it to `http/protobuf`, and the endpoint to the collector's HTTP port, usually 4318."
    return off(`${otlp("PROTOCOL")} is \`grpc\`, and Village exports over HTTP. ${fix}`)
  }
  const endpoint = otlp("ENDPOINT")
  const url = URL.parse(variables.get(endpoint) ?? "")
  if (!url || !/^https?:$/.test(url.protocol)) return off(`${endpoint} must start with http:// or https://.`)
  if (!endpoint.includes("TRACES")) url.pathname = url.pathname.replace(/\/?$/, "/v1/traces")

  const headers = read.pairs(otlp("HEADERS"))
  if (!Object.entries(headers).every(isHeader)) return off(`${otlp("HEADERS")} holds a character that no header can.`)

  const sampler = read.oneOf("OTEL_TRACES_SAMPLER", SAMPLERS)
  const ratio = sampler.endsWith("ratio")
    ? (read.ratio("OTEL_TRACES_SAMPLER_ARG") ?? 1)
    : Number(sampler.endsWith("on"))
  const attributes = read.pairs("OTEL_RESOURCE_ATTRIBUTES")
  const service = variables.get("OTEL_SERVICE_NAME") ?? attributes["service.name"] ?? "village"
  return {
    url,
    protocol,
    headers,
    compression: read.oneOf(otlp("COMPRESSION"), ["none", "gzip"]),
    timeoutMs: read.count(otlp("TIMEOUT")) ?? read.count("OTEL_BSP_EXPORT_TIMEOUT"),
    tls: {
      ca: variables.get(otlp("CERTIFICATE")),
      cert: variables.get(otlp("CLIENT_CERTIFICATE")),
      key: variables.get(otlp("CLIENT_KEY")),
    },
    batching: {
      exportInterval: read.count("OTEL_BSP_SCHEDULE_DELAY"),
      maxBatchSize: read.count("OTEL_BSP_MAX_EXPORT_BATCH_SIZE"),
      maxQueueSize: read.count("OTEL_BSP_MAX_QUEUE_SIZE"),
    },
    sampler: { ratio, parentBased: sampler.startsWith("parentbased_") },
    resource: { ...attributes, "service.name": service },
    joinsCallers: read.list("OTEL_PROPAGATORS")?.includes("tracecontext") ?? true,
  }
}

function reader(variables: Variables, warn: Warn) {
  function checked<A>(name: string, expected: string, parse: (text: string) => A | undefined): A | undefined {
    const text = variables.get(name)?.trim()
    if (!text) return undefined
    const value = parse(text.toLowerCase())
    if (value === undefined) warn(`${name} is ignored: it must be ${expected}, not ${quoted(text)}.`)
    return value
  }
  const number = (name: string, expected: string, fits: (value: number) => boolean) =>
    checked(name, expected, (text) => (fits(Number(text)) ? Number(text) : undefined))
  const items = (name: string) =>
    variables
      .get(name)
      ?.split(",")
      .map((item) => item.trim())

  return {
    /** The first choice is the default. */
    oneOf: <const A extends string>(name: string, choices: readonly [A, ...Array<A>]): A =>
      checked(name, `one of ${choices.join(", ")}`, (text) => choices.find((choice) => choice === text)) ?? choices[0],
    count: (name: string) => number(name, "a whole number above 0", (value) => Number.isInteger(value) && value > 0),
    ratio: (name: string) => number(name, "a number from 0 to 1", (value) => value >= 0 && value <= 1),
    list: (name: string) => items(name)?.map((item) => item.toLowerCase()),
    /** A header can hold a key, so what is wrong with a list is never quoted. */
    pairs(name: string): Record<string, string> {
      const pairs = (items(name) ?? []).filter(Boolean).map((item) => /^([^=]+)=(.*)$/s.exec(item))
      if (pairs.includes(null)) warn(`a part of ${name} is ignored: write it as name=value,name=value.`)
      const decoded = pairs.flatMap((pair) => (pair ? [pair.slice(1).map((part) => unescape(part.trim()))] : []))
      return Object.fromEntries(decoded)
    },
  }
}
