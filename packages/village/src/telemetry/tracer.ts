// Effect's OTLP tracer, which batches and retries, made to tell a person whenever spans are lost.
import { readFile } from "node:fs/promises"
import { createSecureContext, type SecureContext } from "node:tls"
import * as NodeHttpClient from "@effect/platform-node/NodeHttpClient"
import { errorMessage } from "@village/core/problems/error-message"
import * as ConfigProvider from "effect/ConfigProvider"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as HttpClient from "effect/http/HttpClient"
import * as HttpClientError from "effect/http/HttpClientError"
import * as Layer from "effect/Layer"
import * as Logger from "effect/Logger"
import * as OtlpSerialization from "effect/observability/OtlpSerialization"
import * as OtlpTracer from "effect/observability/OtlpTracer"
import * as Schema from "effect/Schema"
import type * as Scope from "effect/Scope"
import * as Tracer from "effect/Tracer"
import type { ExportSettings } from "./settings.ts"

const DEFAULT_TIMEOUT_MS = 10_000

const CHECK_HEADERS = ": check OTEL_EXPORTER_OTLP_HEADERS"
const ADVICE: Readonly<Record<number, string>> = {
  401: CHECK_HEADERS,
  403: CHECK_HEADERS,
  404: ": check OTEL_EXPORTER_OTLP_ENDPOINT, to which /v1/traces is added",
  413: ": lower OTEL_BSP_MAX_EXPORT_BATCH_SIZE",
  415: ": check OTEL_EXPORTER_OTLP_PROTOCOL",
}

/** What Effect's exporter logs when a collector has taken only a part of a batch. */
const isPartialSuccess = Schema.is(Schema.Tuple([Schema.String, Schema.Struct({ rejected: Schema.Finite })]))

async function secureContextOf({ ca, cert, key }: ExportSettings["tls"]): Promise<SecureContext | undefined> {
  if (!ca && !cert && !key) return undefined
  const read = async (file: string | undefined) => file && readFile(file)
  return createSecureContext({ ca: await read(ca), cert: await read(cert), key: await read(key) })
}

/** Fails with why the files for TLS cannot be used. */
export const openTracer = Effect.fnUntraced(function* (
  { url, protocol, headers, compression, timeoutMs, tls, batching, sampler, resource }: ExportSettings,
  warn: (message: string) => void,
): Effect.fn.Return<Tracer.Tracer, string, Scope.Scope> {
  const secureContext = yield* Effect.tryPromise({ try: () => secureContextOf(tls), catch: errorMessage })

  /** What is wrong with the export that was tried last, until one succeeds. */
  let trouble: string | undefined
  let reported: string | undefined
  function report(what: string | undefined): void {
    if (what !== undefined && what !== reported) warn(`traces were lost: the collector at ${url.host} ${what}.`)
    reported = what ?? reported
  }
  function heard(status: number): void {
    // The outage is over, so the next one gets a warning again.
    if (status < 300 && trouble === reported) reported = undefined
    trouble = status < 300 ? undefined : `answered HTTP ${status}${ADVICE[status] ?? ""}`
  }

  const watched = HttpClient.transform((response: ReturnType<HttpClient.HttpClient["execute"]>, request) =>
    Effect.sync(() => (trouble ??= "did not answer in time")).pipe(
      Effect.andThen(response),
      Effect.tapError(({ cause }) => Effect.sync(() => (trouble = `could not be reached (${codeOf(cause)})`))),
      Effect.tap(({ status }) => Effect.sync(() => heard(status))),
      Effect.timeoutOrElse({
        duration: timeoutMs ?? DEFAULT_TIMEOUT_MS,
        orElse: () => new HttpClientError.HttpClientError({ reason: new HttpClientError.TransportError({ request }) }),
      }),
    ),
  )
  // The exporter logs only when it gives spans up. Effect's own logger would print that to standard output.
  const logger = Logger.make(({ message }) => {
    if (!isPartialSuccess(message)) report(trouble ?? "did not take an export")
    else if (message[1].rejected > 0) report("rejected some spans: see its log")
  })
  // This runs after the exporter's last try, which logs nothing when its time is up.
  yield* Effect.addFinalizer(() => Effect.sync(() => report(trouble)))

  const services = yield* OtlpTracer.layer({
    url: url.href,
    headers,
    compression,
    sampler,
    resource: { attributes: resource },
    shutdownTimeout: timeoutMs,
    onDrop: () => report("is not keeping up: raise OTEL_BSP_MAX_QUEUE_SIZE"),
    ...batching,
  }).pipe(
    Layer.provide([
      Layer.effect(HttpClient.HttpClient, Effect.map(NodeHttpClient.makeNodeHttp, watched)),
      protocol === "http/json" ? OtlpSerialization.layerJson : OtlpSerialization.layerProtobuf,
      Logger.layer([logger]),
      // Otherwise it would read the process's variables for itself.
      ConfigProvider.layer(ConfigProvider.fromEnv({ env: {} })),
    ]),
    Layer.provide(NodeHttpClient.layerAgentOptions({ secureContext, keepAlive: true })),
    Layer.build,
  )
  return Context.get(services, Tracer.Tracer)
})

const codeOf = (cause: unknown): string => (cause as NodeJS.ErrnoException | undefined)?.code ?? "no connection"
