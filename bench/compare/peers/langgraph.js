import { ChatOpenAI } from "@langchain/openai"
import { createAgent, tool } from "langchain"
import { z } from "zod"

export function agent({ baseUrl, model, instructions, work, rounds }) {
  const graph = createAgent({
    model: new ChatOpenAI({ model, apiKey: "none", useResponsesApi: false, configuration: { baseURL: baseUrl } }),
    systemPrompt: instructions,
    tools: work
      ? [tool(({ task }) => work(task), { name: "work", description: "Work", schema: z.object({ task: z.string() }) })]
      : [],
  })
  return async (content, onText) => {
    const state = { messages: [{ role: "user", content }] }
    if (!onText) return (await graph.invoke(state, { recursionLimit: rounds * 2 + 1 })).messages.at(-1).text
    for await (const [piece] of await graph.stream(state, { streamMode: "messages" })) onText(piece.text)
  }
}
