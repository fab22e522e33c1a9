import { expect, test } from "vitest"
import { chunk, hostedModel, sendEvents } from "../../../../tests/support/chat-host.ts"

const block = (index, type, delta) => [
  { type: "content_block_start", index, content_block: { type } },
  { type: "content_block_delta", index, delta },
]

test.each([
  [
    "open_ai_compat",
    [
      chunk({ reasoning_content: "Hm" }),
      chunk({ reasoning: "m." }),
      chunk({ content: "So" }),
      chunk({ tool_calls: [{ function: { arguments: '{"a":' } }] }),
    ],
  ],
  [
    "open_ai_responses",
    [
      { type: "response.reasoning_text.delta", delta: "Hmm." },
      { type: "response.output_text.delta", delta: "So" },
      { type: "response.function_call_arguments.delta", delta: '{"a":' },
    ],
  ],
  [
    "anthropic",
    [
      ...block(0, "thinking", { type: "thinking_delta", thinking: "Hmm." }),
      ...block(1, "text", { type: "text_delta", text: "So" }),
      ...block(2, "tool_use", { type: "input_json_delta", partial_json: '{"a":' }),
    ],
  ],
])("a %s stream that breaks off has told of its reasoning, its text and its calls", async (provider, events) => {
  const host = await hostedModel(() => sendEvents(...events), { provider })
  let written = 0
  await host.failure({ onText() {}, onOutput: (chars) => (written += chars) })
  expect(written).toBe('Hmm.So{"a":'.length)
})
