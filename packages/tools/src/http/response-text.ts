import { isUtf8 } from "node:buffer"
import { runOnNewThread } from "@village/core/threads/worker-thread"
import * as Result from "effect/Result"
import type { Incoming } from "./send.ts"

const THREAD = { name: "markdown", beside: import.meta.url, memoryMb: 1024 }

/** The body as a model can read it. */
export async function bodyText({ header, bytes, cut }: Incoming, signal: AbortSignal): Promise<string> {
  const type = header("content-type") ?? ""
  const charset = /charset="?([\w-]+)/i.exec(type)?.[1]
  const isText = charset || /^text\/|json|xml|javascript/i.test(type) || (!cut && isUtf8(bytes) && !bytes.includes(0))
  if (!isText) return `[${bytes.length} bytes of ${type || "no stated type"}, which are not text.]`
  const decoder = Result.getOrElse(
    Result.try(() => new TextDecoder(charset)),
    () => new TextDecoder(),
  )
  const text = decoder.decode(bytes)
  return /^(?:text\/html|application\/xhtml)/i.test(type) ? runOnNewThread<string, string>(THREAD, text, signal) : text
}
