import { createServer, type IncomingHttpHeaders } from "node:http"
import { buffer } from "node:stream/consumers"
import { gunzipSync } from "node:zlib"
import { PbfReader } from "pbf"
import type { Json } from "./json.ts"
import { listen } from "./loopback.ts"

type Read = (pbf: PbfReader) => unknown

/** Reads a protobuf message into the shape that OTLP's JSON has. A name that ends in `[]` is a repeated field. */
const fields = (byTag: Record<number, [name: string, read: Read]>) => (tag: number, into: Json, pbf: PbfReader) => {
  if (!byTag[tag]) return
  const [name, read] = byTag[tag]
  if (name.endsWith("[]")) (into[name.slice(0, -2)] ??= []).push(read(pbf))
  else into[name] = read(pbf)
}
const message =
  (byTag: Parameters<typeof fields>[0]): Read =>
  (pbf) =>
    pbf.readMessage(fields(byTag), {})
const string: Read = (pbf) => pbf.readString()
const id: Read = (pbf) => Buffer.from(pbf.readBytes()).toString("hex")

const value = message({ 1: ["stringValue", string], 3: ["intValue", (pbf) => pbf.readVarint()] })
const attribute = message({ 1: ["key", string], 2: ["value", value] })
const span = message({
  1: ["traceId", id],
  2: ["spanId", id],
  4: ["parentSpanId", id],
  5: ["name", string],
  9: ["attributes[]", attribute],
})
const resourceSpans = message({
  1: ["resource", message({ 1: ["attributes[]", attribute] })],
  2: ["scopeSpans[]", message({ 2: ["spans[]", span] })],
})

interface Export {
  readonly url: string | undefined
  readonly headers: IncomingHttpHeaders
  readonly body: string
  readonly decoded: Json
}

/** An OpenTelemetry collector on loopback, and the variables that send traces to it. */
export async function startCollector(status = 200, answer = "") {
  const received: Array<Export> = []
  const server = createServer(async (request, response) => {
    const { url, headers } = request
    const sent = await buffer(request)
    const bytes = headers["content-encoding"] === "gzip" ? gunzipSync(sent) : sent
    const decoded =
      headers["content-type"] === "application/x-protobuf"
        ? new PbfReader(bytes).readFields(fields({ 1: ["resourceSpans[]", resourceSpans] }), {})
        : JSON.parse(bytes.toString())
    received.push({ url, headers, body: bytes.toString(), decoded })
    response.writeHead(status).end(answer)
  })
  return {
    env: { OTEL_EXPORTER_OTLP_ENDPOINT: `http://127.0.0.1:${await listen(server)}` },
    received,
    spans: () => received.flatMap(({ decoded }) => decoded.resourceSpans[0].scopeSpans[0].spans),
  }
}
