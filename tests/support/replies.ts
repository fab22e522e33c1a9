// What the scripted models can answer with.
import type { ServerResponse } from "node:http"

export interface ChatCall {
  readonly model: string
  readonly url: string
  readonly headers: Record<string, string | Array<string> | undefined>
  readonly body: { readonly stream?: boolean; readonly messages: Array<WireMessage>; readonly [key: string]: unknown }
  readonly system: string
  /** The message that began this turn. */
  readonly message: string
  /** This turn's tool results so far. */
  readonly results: Array<string>
  readonly tools: Array<string>
  /** Settles if the caller hangs up before the answer is complete. */
  readonly aborted: Promise<void>
}

export interface WireMessage {
  readonly role: string
  readonly content: string | null
}

export interface Completion {
  /** A list is streamed piece by piece. */
  readonly text?: string | Array<string>
  readonly calls?: Array<[name: string, args: unknown]>
  readonly finish?: string
  readonly usage?: { readonly input: number; readonly output: number }
}

/** Writes the response by hand. */
export type Raw = (response: ServerResponse) => void

export type Script = (call: ChatCall) => string | Completion | Raw | Promise<string | Completion | Raw>

export const callTool = (name: string, args: unknown): Completion => ({ calls: [[name, args]] })

/** Calls one tool, and then answers with its result. */
export const passOn =
  (name: string, args: unknown): Script =>
  ({ results }) =>
    results.at(-1) ?? callTool(name, args)

export const hang = (): Promise<never> => new Promise(() => {})

export const respond =
  (status: number, body: unknown = {}, headers: Record<string, string> = {}): Raw =>
  (response) => {
    response.writeHead(status, { "content-type": "application/json", ...headers })
    response.end(JSON.stringify(body))
  }

export function choice(probabilities: Record<string, number>): object {
  const [key, p] = Object.entries(probabilities).sort(([, a], [, b]) => b - a)[0]!
  return { type: "choice", choice: key, probabilities, confidence: p }
}

/** Takes each level's probability, lowest first. */
export function score(...levels: Array<number>): object {
  const expectation = Math.round(levels.reduce((sum, p, level) => sum + p * level, 0) * 100) / 100
  const probabilities = Object.fromEntries(levels.entries())
  return { type: "score", score: expectation, probabilities, confidence: Math.max(...levels) }
}

export const noul = (p: number): object => ({ type: "noul", noul: p })

/** Makes these calls, one to a round, and then answers with all their results as a JSON array. */
export const inTurn =
  (...calls: Array<readonly [name: string, args: unknown]>): Script =>
  ({ results }) => {
    const next = calls[results.length]
    return next ? callTool(...next) : JSON.stringify(results)
  }

/** Writes the start of an answer, and never the rest. */
export const begins =
  (content: string): Raw =>
  (response) => {
    response.writeHead(200, { "content-type": "text/event-stream" })
    response.write(`data: ${JSON.stringify({ choices: [{ index: 0, delta: { content } }] })}\n\n`)
  }
