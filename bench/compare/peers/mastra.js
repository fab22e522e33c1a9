import { Agent } from "@mastra/core/agent"
import { Mastra } from "@mastra/core/mastra"
import { createTool } from "@mastra/core/tools"
import { z } from "zod"

const registry = new Mastra({ logger: false })

export function agent({ baseUrl, model, instructions, work, rounds }) {
  const built = new Agent({
    id: model,
    name: model,
    instructions,
    model: { providerId: "bench", modelId: model, url: baseUrl, apiKey: "none" },
    tools: work && {
      work: createTool({
        id: "work",
        description: "Work",
        inputSchema: z.object({ task: z.string() }),
        execute: ({ task }) => work(task),
      }),
    },
  })
  registry.addAgent(built)
  return async (message, onText) => {
    if (!onText) return (await built.generate(message, { maxSteps: rounds })).text
    for await (const piece of (await built.stream(message)).textStream) onText(piece)
  }
}
