import { Agent, OpenAIProvider, Runner, setTracingDisabled, tool } from "@openai/agents"
import { z } from "zod"

setTracingDisabled(true)

export function agent({ baseUrl, model, instructions, work, rounds }) {
  const runner = new Runner({
    modelProvider: new OpenAIProvider({ baseURL: baseUrl, apiKey: "none", useResponses: false }),
  })
  const tools = work
    ? [
        tool({
          name: "work",
          description: "Work",
          parameters: z.object({ task: z.string() }),
          execute: ({ task }) => work(task),
        }),
      ]
    : []
  const built = new Agent({ name: model, model, instructions, tools })
  return async (message, onText) => {
    if (!onText) return (await runner.run(built, message, { maxTurns: rounds })).finalOutput
    const run = await runner.run(built, message, { stream: true })
    for await (const event of run) if (event.data?.type === "output_text_delta") onText(event.data.delta)
  }
}
