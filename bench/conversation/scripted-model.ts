// A chat model on loopback that knows each turn's desk and reply. It always picks the right tool, so no peer is misrouted.
import { once } from "node:events"
import { createServer, type ServerResponse } from "node:http"
import type { AddressInfo } from "node:net"
import { json } from "node:stream/consumers"
import { setTimeout as sleep } from "node:timers/promises"
import { type Desk, specialists, type Turn } from "./shop.ts"

interface Message {
  readonly role: string
  readonly content?: string | ReadonlyArray<{ readonly text: string }> | null
  readonly tool_calls?: ReadonlyArray<{ readonly function: { readonly name: string; readonly arguments: string } }>
}

interface Chat {
  readonly model: string
  readonly stream?: boolean
  readonly messages: ReadonlyArray<Message>
  readonly tools?: ReadonlyArray<{
    readonly function: { readonly name: string; readonly parameters: { readonly properties: object } }
  }>
  readonly response_format?: object
}

export interface Call {
  readonly chat: Chat
  readonly answer: Message
}

export const TEACHER = "teacher"

const textOf = ({ content }: Message): string =>
  typeof content === "string" ? content : (content ?? []).map(({ text }) => text).join("")

/** A message as a tokeniser gets it, less the host's marks around it. */
export const wordsOf = (message: Message): string =>
  [textOf(message), ...(message.tool_calls ?? []).map((call) => call.function.name + call.function.arguments)].join("")

const role = "assistant"

/** An audit comes after its turn, so the teacher goes by the message that it is shown. */
function labelFor({ messages }: Chat, desks: ReadonlyMap<string, Desk>): Message {
  const { message } = JSON.parse(/^Data: (.*)/.exec(textOf(messages.at(-1)!))![1]!)
  return { role, content: JSON.stringify({ desk: { answer: desks.get(message), probability: 1 } }) }
}

function answerTo({ messages, tools = [] }: Chat, { desk, message, reply }: Turn, id: string): Message {
  const isAtDesk = textOf(messages[0]!).includes(specialists.find(({ name }) => name === desk)!.instructions)
  const wayToDesk = tools.find((tool) => tool.function.name.endsWith(desk))?.function
  // A supervisor passes its specialist's answer on. A specialist of Village's has no way to another, and answers anyway.
  if (isAtDesk || !wayToDesk || messages.at(-1)!.role === "tool") return { role, content: reply }

  const args = Object.fromEntries(Object.keys(wayToDesk.parameters.properties).map((name) => [name, message]))
  const call = { index: 0, id, type: "function", function: { name: wayToDesk.name, arguments: JSON.stringify(args) } }
  return { role, content: null, tool_calls: [call] }
}

function send({ chat, answer }: Call, id: string, response: ServerResponse): void {
  const head = { id, model: chat.model, created: 0 }
  const finish_reason = answer.tool_calls ? "tool_calls" : "stop"
  if (!chat.stream) {
    const choices = [{ index: 0, message: answer, finish_reason }]
    response.writeHead(200, { "content-type": "application/json" })
    response.end(JSON.stringify({ ...head, object: "chat.completion", choices }))
    return
  }
  const chunk = (choice: object): string =>
    `data: ${JSON.stringify({ ...head, object: "chat.completion.chunk", choices: [{ index: 0, ...choice }] })}\n\n`
  const words = textOf(answer).split(/(?= )/)
  const deltas = answer.tool_calls ? [answer] : words.map((content) => ({ role, content }))
  response.writeHead(200, { "content-type": "text/event-stream" })
  for (const delta of deltas) response.write(chunk({ delta }))
  response.end(`${chunk({ delta: {}, finish_reason })}data: [DONE]\n\n`)
}

export async function startScriptedModel() {
  const calls: Array<Call> = []
  const desks = new Map<string, Desk>()
  let current: { readonly turn: Turn; readonly delayMs: number }
  let served = 0
  const server = createServer({ keepAliveTimeout: 3_600_000 }, async (request, response) => {
    const id = `call_${++served}`
    const chat = (await json(request)) as Chat
    const call = { chat, answer: chat.model === TEACHER ? labelFor(chat, desks) : answerTo(chat, current.turn, id) }
    calls.push(call)
    if (current.delayMs > 0) await sleep(current.delayMs)
    send(call, id, response)
  }).listen(0, "127.0.0.1")
  await once(server, "listening")
  return {
    baseUrl: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    begin(turn: Turn, delayMs: number): void {
      current = { turn, delayMs }
      desks.set(turn.message, turn.desk)
    },
    /** The calls since it was last asked, once an audit of the last turn has had time to arrive. */
    async takeCalls(): Promise<ReadonlyArray<Call>> {
      await sleep(1000)
      return calls.splice(0)
    },
    [Symbol.asyncDispose]: () => server[Symbol.asyncDispose](),
  }
}
