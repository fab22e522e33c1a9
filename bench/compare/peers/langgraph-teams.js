// Two patterns of LangChain's guide to multi-agent systems, for bench/conversation. Its agents are LangGraph graphs.
import { Command, MemorySaver } from "@langchain/langgraph"
import { ChatOpenAI } from "@langchain/openai"
import { createAgent, createMiddleware, tool, ToolMessage } from "langchain"
import { z } from "zod"

const modelAt = (baseURL) =>
  new ChatOpenAI({ model: "chat", apiKey: "none", useResponsesApi: false, configuration: { baseURL } })
const saying = (content) => ({ messages: [{ role: "user", content }] })

const conversationWith = (settings) => {
  const agent = createAgent({ ...settings, checkpointer: new MemorySaver() })
  return () => {
    const options = { configurable: { thread_id: crypto.randomUUID() }, streamMode: "messages" }
    return async (message, onText) => {
      for await (const [piece, { checkpoint_ns }] of await agent.stream(saying(message), options)) {
        // A subagent runs inside a tool, and writes for its supervisor.
        if (piece.type === "ai" && !checkpoint_ns.startsWith("tools")) onText(piece.text)
      }
    }
  }
}

/** The form that the guide advises: one agent, whose prompt and tools follow a state that lasts from turn to turn. */
export function handoffs({ baseUrl, front, specialists }) {
  const transferTo = ({ name, description }) =>
    tool(
      (_, { toolCallId }) => {
        const receipt = new ToolMessage({ content: `Transferred to ${name}`, tool_call_id: toolCallId })
        return new Command({ update: { active: name, messages: [receipt] } })
      },
      { name: `transfer_to_${name}`, description, schema: z.object({}) },
    )
  const tools = specialists.map(transferTo)
  const actAsActive = createMiddleware({
    name: "actAsActive",
    stateSchema: z.object({ active: z.string().optional() }),
    wrapModelCall(request, callModel) {
      const active = specialists.findIndex(({ name }) => name === request.state.active)
      const systemPrompt = specialists[active]?.instructions ?? front
      return callModel({ ...request, systemPrompt, tools: tools.filter((_, index) => index !== active) })
    },
  })
  return conversationWith({ model: modelAt(baseUrl), tools, middleware: [actAsActive] })
}

/** The guide calls it "subagents". They remember nothing between calls. */
export function supervisor({ baseUrl, front, specialists }) {
  const model = modelAt(baseUrl)
  const tools = specialists.map(({ name, description, instructions }) => {
    const subagent = createAgent({ model, systemPrompt: instructions })
    const ask = async ({ query }) => (await subagent.invoke(saying(query))).messages.at(-1).text
    return tool(ask, { name, description, schema: z.object({ query: z.string() }) })
  })
  return conversationWith({ model, systemPrompt: front, tools })
}
