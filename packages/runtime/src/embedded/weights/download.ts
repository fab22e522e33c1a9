import { createWriteStream } from "node:fs"
import { pipeline } from "node:stream/promises"
import { fetch } from "undici"
import { proxyAgent } from "../../http/proxy-agent.ts"

export interface DownloadProgress {
  readonly bytes: number
  /** Zero when the hub does not say. */
  readonly total: number
}

const REPORT_EVERY_BYTES = 1_000_000

export async function download(
  url: string,
  file: string,
  signal: AbortSignal,
  onProgress?: (progress: DownloadProgress) => void,
): Promise<void> {
  const dispatcher = proxyAgent()
  try {
    const response = await fetch(url, { dispatcher, signal })
    if (!response.ok || !response.body) throw new Error(`HTTP ${response.status}`)
    const total = Number(response.headers.get("content-length"))
    async function* counted(chunks: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
      let bytes = 0
      let reported = -Infinity
      for await (const chunk of chunks) {
        bytes += chunk.length
        if (bytes === total || bytes - reported >= REPORT_EVERY_BYTES)
          onProgress?.({ bytes: (reported = bytes), total })
        yield chunk
      }
    }
    await pipeline(response.body, counted, createWriteStream(file))
  } catch (error) {
    const { message, cause } = error as Error & { cause?: NodeJS.ErrnoException }
    throw new Error(`the download from ${new URL(url).host} failed (${cause?.code ?? message})`)
  } finally {
    await dispatcher.destroy()
  }
}
