import { createOpenAICompatible } from "@ai-sdk/openai-compatible"
import { generateText, isStepCount, streamText, tool } from "ai"
import { z } from "zod"

export function agent({ baseUrl, model, instructions, work, rounds }) {
  const settings = {
    model: createOpenAICompatible({ name: "bench", baseURL: baseUrl })(model),
    instructions,
    stopWhen: isStepCount(rounds),
    tools: work && {
      work: tool({
        description: "Work",
        inputSchema: z.object({ task: z.string() }),
        execute: ({ task }) => work(task),
      }),
    },
  }
  return async (prompt, onText) => {
    if (!onText) return (await generateText({ ...settings, prompt })).text
    for await (const piece of streamText({ ...settings, prompt }).textStream) onText(piece)
  }
}
