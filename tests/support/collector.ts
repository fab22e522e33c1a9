import { once } from "node:events"
import { createServer } from "node:http"
import type { AddressInfo } from "node:net"
import { text } from "node:stream/consumers"
import { onTestFinished } from "vitest"

/** An OpenTelemetry collector on loopback, and the variables that send traces to it. */
export async function startCollector() {
  const received: Array<{ url: string | undefined; body: string }> = []
  const server = createServer(
    (request, response) =>
      void text(request).then((body) => (received.push({ url: request.url, body }), response.end("{}"))),
  )
  await once(server.listen(0, "127.0.0.1"), "listening")
  onTestFinished(() => void server.close())
  return {
    env: { OTEL_EXPORTER_OTLP_ENDPOINT: `http://127.0.0.1:${(server.address() as AddressInfo).port}` },
    received,
    spans: () => received.flatMap(({ body }) => JSON.parse(body).resourceSpans[0].scopeSpans[0].spans),
  }
}
