// A chat endpoint and a decision endpoint on loopback, which answer from scripts and remember what they were sent.
import { createServer, type IncomingMessage, type ServerResponse } from "node:http"
import { json } from "node:stream/consumers"
import { listen } from "./loopback.ts"
import { type ChatCall, type Completion, type Raw, respond, type Script } from "./replies.ts"

export interface DecisionCall {
  readonly url: string
  readonly headers: IncomingMessage["headers"]
  readonly model: string
  readonly state: Record<string, unknown>
  readonly questions: Record<
    string,
    { readonly type: string; readonly instructions: string; readonly criteria: unknown }
  >
}

/** Gives the answers by question. */
export type Decide = (call: DecisionCall) => Record<string, unknown> | Raw | Promise<Record<string, unknown> | Raw>

export interface ModelServer {
  readonly url: string
  readonly chats: Array<ChatCall>
  readonly decisions: Array<DecisionCall>
}

/** `scripts` is by model name; a model with none says `<model> answers`. The server stops when the test ends. */
export async function startModelServer(
  scripts: Record<string, Script | undefined> = {},
  decide: Decide = () => respond(404),
): Promise<ModelServer> {
  const chats: Array<ChatCall> = []
  const decisions: Array<DecisionCall> = []

  async function chat(request: IncomingMessage, response: ServerResponse): Promise<Raw> {
    const call = await readChat(request, response)
    chats.push(call)
    const reply = await (scripts[call.model] ?? (() => `${call.model} answers`))(call)
    if (typeof reply === "function") return reply
    return complete(typeof reply === "string" ? { text: reply } : reply, call)
  }

  async function decision(request: IncomingMessage): Promise<Raw> {
    const { input, ...body } = (await json(request)) as DecisionCall & { input?: DecisionCall }
    const call = { ...body, ...input, url: request.url!, headers: request.headers }
    decisions.push(call)
    const answers = await decide(call)
    if (typeof answers === "function") return answers
    const result = { model: call.model, answers, usage: { input_tokens: 400, output_tokens: 40 } }
    // Only Cloudflare wraps the question in `input`, and it wraps the answer too.
    return respond(200, input ? { success: true, errors: [], result: { result } } : result)
  }

  const server = createServer((request, response) => {
    const reply = request.url!.includes("/chat/completions") ? chat(request, response) : decision(request)
    reply.then(
      (write) => write(response),
      (error) => {
        response.destroy()
        // A caller that was killed leaves half a request. Any other error is a script's, and fails the run.
        if (request.complete) throw error
      },
    )
  })
  return { url: `http://127.0.0.1:${await listen(server)}`, chats, decisions }
}

async function readChat(request: IncomingMessage, response: ServerResponse): Promise<ChatCall> {
  const aborted = new Promise<void>((resolve) => response.once("close", () => response.writableEnded || resolve()))
  const body = (await json(request)) as ChatCall["body"] & { model: string; tools?: [{ function: { name: string } }] }
  const { messages } = body
  const turn = messages.slice(messages.findLastIndex(({ role }) => role === "user"))
  return {
    model: body.model,
    url: request.url!,
    headers: request.headers,
    body,
    system: messages.find(({ role }) => role === "system")?.content ?? "",
    message: turn[0]?.content ?? "",
    results: turn.flatMap(({ role, content }) => (role === "tool" ? [content ?? ""] : [])),
    tools: body.tools?.map((tool) => tool.function.name) ?? [],
    aborted,
  }
}

function complete({ text = [], calls, finish, usage: used }: Completion, { model, body }: ChatCall): Raw {
  const pieces = [text].flat()
  const tool_calls = calls?.map(([name, args], index) => ({
    index,
    id: `call_${body.messages.length}_${index}`,
    type: "function",
    function: { name, arguments: typeof args === "string" ? args : JSON.stringify(args) },
  }))
  const finish_reason = finish ?? (calls ? "tool_calls" : "stop")
  const usage = { prompt_tokens: used?.input ?? 50, completion_tokens: used?.output ?? 5 }

  if (!body.stream) {
    const message = { role: "assistant", content: pieces.join("") || null, tool_calls }
    return respond(200, { model, choices: [{ index: 0, message, finish_reason }], usage })
  }
  const chunks = [
    ...pieces.map((content) => ({ choices: [{ index: 0, delta: { content } }] })),
    { choices: [{ index: 0, delta: { tool_calls }, finish_reason }] },
    { choices: [], usage },
  ]
  return (response) => {
    response.writeHead(200, { "content-type": "text/event-stream" })
    for (const data of [...chunks.map((chunk) => JSON.stringify(chunk)), "[DONE]"]) response.write(`data: ${data}\n\n`)
    response.end()
  }
}
