// The A2A SDK's own client, and short ways to write and read what it carries.
import { SendMessageRequest, type StreamResponse, type Task, taskStateToJSON } from "@a2a-js/sdk"
import { ClientFactory, JsonRpcTransportFactory } from "@a2a-js/sdk/client"
import { TOKEN } from "./daemon.ts"

/** It finds the endpoint in the agent card, which it fetches with no token. */
export function a2aClient({ url }: { readonly url: string }, token = TOKEN) {
  const fetchImpl: typeof fetch = (input, init) => {
    const headers = new Headers(init?.headers)
    headers.set("authorization", `Bearer ${token}`)
    return fetch(input, { ...init, headers })
  }
  return new ClientFactory({ transports: [new JsonRpcTransportFactory({ fetchImpl })] }).createFromUrl(url)
}

/** `more` has further keys of the message. */
export const saying = (text: string, more: object = {}, configuration?: object): SendMessageRequest =>
  SendMessageRequest.fromJSON({
    message: { messageId: crypto.randomUUID(), role: "ROLE_USER", parts: [{ text }], ...more },
    configuration,
  })

const textOf = (holder: Pick<Task["artifacts"][number], "parts"> | undefined): string =>
  holder?.parts.map(({ content }) => String(content?.value)).join("") ?? ""

/** Such as `COMPLETED: the answer`, or `INPUT_REQUIRED: the question`. */
export function summaryOf({ status, artifacts = [] }: Partial<Pick<Task, "status" | "artifacts">>): string {
  const state = taskStateToJSON(status?.state ?? 0).replace("TASK_STATE_", "")
  const text = textOf(artifacts[0] ?? status?.message)
  return text ? `${state}: ${text}` : state
}

/** Reads a stream to its end, and puts the answer together as the protocol says. */
export async function readStream(stream: AsyncIterable<StreamResponse>) {
  const read = { id: "", states: [] as Array<string>, answer: "" }
  for await (const { payload } of stream) {
    if (payload?.$case === "task") read.id = payload.value.id
    if (payload?.$case === "task" || payload?.$case === "statusUpdate") read.states.push(summaryOf(payload.value))
    if (payload?.$case === "artifactUpdate")
      read.answer = (payload.value.append ? read.answer : "") + textOf(payload.value.artifact)
  }
  return read
}
