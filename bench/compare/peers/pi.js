import { Agent } from "@earendil-works/pi-agent-core"
import { openAICompletionsApi } from "@earendil-works/pi-ai/api/openai-completions.lazy"

const api = openAICompletionsApi()
const streamFn = (model, context, options) => api.streamSimple(model, context, { ...options, apiKey: "none" })
const FREE = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 }
const TASK = { type: "object", required: ["task"], properties: { task: { type: "string" } } }

export function agent({ baseUrl, model: id, instructions, work }) {
  const execute = async (_, { task }) => ({ content: [{ type: "text", text: await work(task) }], details: {} })
  const initialState = {
    systemPrompt: instructions,
    model: {
      id,
      name: id,
      baseUrl,
      provider: "bench",
      api: "openai-completions",
      input: ["text"],
      cost: FREE,
      contextWindow: 2 ** 20,
      maxTokens: 4096,
    },
    tools: work ? [{ name: "work", label: "Work", description: "Work", parameters: TASK, execute }] : [],
  }
  // One of its agents is one conversation.
  return async (message, onText) => {
    const conversation = new Agent({ initialState, streamFn })
    if (onText)
      conversation.subscribe(
        (event) => event.assistantMessageEvent?.type === "text_delta" && onText(event.assistantMessageEvent.delta),
      )
    await conversation.prompt(message)
    return conversation.state.messages.at(-1).content[0]?.text
  }
}
