import { expect, test } from "vitest"
import { completion, hostedModel } from "../../../../tests/support/chat-host.ts"
import { respond } from "../../../../tests/support/replies.ts"

async function warningsAfterTwo(text, prompt_tokens) {
  const reply = completion({ content: "Hello" }, "stop", { prompt_tokens, completion_tokens: 2 })
  const host = await hostedModel(() => respond(200, reply))
  for (let call = 0; call < 2; call++) await host.complete({ messages: [{ role: "user", text }] })
  return host.warnings
}

test("a prompt that the server cut is warned of once, with what to set", async () => {
  expect(await warningsAfterTwo("word ".repeat(4000), 2050)).toEqual([
    expect.stringMatching(/`main` read 2050 tokens of a prompt of about 5000.*OLLAMA_CONTEXT_LENGTH.*`contextLength`/),
  ])
})

test.each([
  ["English", "word ".repeat(4000), 4010],
  ["deeply indented code", `${" ".repeat(40)}return x\n`.repeat(1000), 4000],
  ["Hindi", "नमस्ते ".repeat(3000), 3500],
])("%s that was read whole is not warned of", async (_, text, counted) => {
  expect(await warningsAfterTwo(text, counted)).toEqual([])
})
