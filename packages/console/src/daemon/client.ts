// The page's only way to the daemon: its public API, with the token.
import { batch, signal } from "@preact/signals"
import type { Me } from "@village/server/views/bodies"
import { EventSourceParserStream } from "eventsource-parser/stream"
import { kept } from "../browser/kept.ts"

/** Not in `localStorage`, which whatever listens on this port next could read. */
export const token = kept<string | undefined>(sessionStorage, "token", undefined)
/** Whose token it is, once the daemon has said. */
export const holder = signal<Me>()
/** Why the person is asked to sign in again. */
export const refusal = signal<"wrong" | "expired" | "passExpired" | "caller">()

export function signIn(given: string | undefined): void {
  if (given === token.peek()) return
  batch(() => {
    token.value = given
    holder.value = undefined
    refusal.value = undefined
  })
}

export function turnAway(why: typeof refusal.value): void {
  signIn(undefined)
  refusal.value = why
}

const RETRY_MS = 1000

/** The daemon said no. Any other error means that it did not answer. */
export class Refused extends Error {
  readonly status: number

  constructor(status: number, message: string) {
    super(message)
    this.status = status
  }
}

async function send(route: string, { headers, ...init }: RequestInit & { headers?: object }): Promise<Response> {
  const sent = token.peek() ?? ""
  // A header cannot hold other characters, and a token that has them is simply wrong.
  const authorization = `Bearer ${sent.replaceAll(/[^ -~]/g, "?")}`
  // Relative, so that the console also works under a proxy's prefix.
  const response = await fetch(`v1/${route}`, { ...init, headers: { ...headers, authorization } })
  if (response.ok) return response
  if (response.status === 401 && sent === token.peek())
    turnAway(sent.startsWith("pass_") ? "passExpired" : holder.peek() ? "expired" : "wrong")
  const { error } = (await response.json()) as { error: { message: string } }
  throw new Refused(response.status, error.message)
}

export async function call<Answer>(
  method: string,
  route: string,
  body?: object,
  headers?: Record<string, string>,
): Promise<Answer> {
  const type = body && { "content-type": "application/json" }
  const response = await send(route, {
    method,
    body: body ? JSON.stringify(body) : null,
    headers: { ...headers, ...type },
  })
  return (await response.json()) as Answer
}

export const get = <Answer>(route: string): Promise<Answer> => call("GET", route)

interface Follower<Data> {
  /** A connection was made. Its events are those of the stream from its start. */
  readonly onOpen?: () => void
  readonly onData: (data: Data) => void
  /** The connection was lost, and another is being sought. */
  readonly onLost?: () => void
  /** Any end but this event is a lost connection. */
  readonly isLast?: (data: Data) => boolean
}

/** Reads server-sent events until they end, or the function returned is called. `EventSource` cannot send a token. */
export function follow<Data>(route: string, { onOpen, onData, onLost, isLast }: Follower<Data>): () => void {
  const stop = new AbortController()

  async function read(): Promise<void> {
    try {
      const { body } = await send(route, { signal: stop.signal })
      onOpen?.()
      const events = body!.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream()).getReader()
      for (let next = await events.read(); !next.done; next = await events.read()) {
        // The token no longer holds. Asking again brings the 401 that signs the person out.
        if (next.value.event === "error") return read()
        const data = JSON.parse(next.value.data) as Data
        onData(data)
        if (isLast?.(data)) return stop.abort()
      }
    } catch {
      if (stop.signal.aborted || !token.peek()) return
    }
    onLost?.()
    setTimeout(read, RETRY_MS)
  }

  void read()
  return () => stop.abort()
}
