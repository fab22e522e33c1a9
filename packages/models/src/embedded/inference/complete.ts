import { Template } from "@huggingface/jinja"
import * as Schema from "effect/Schema"
import { parseObject } from "../../chat/calls.ts"
import type { LlamaConfig } from "../weights/llama.ts"
import { generate } from "./generate.ts"
import type { Generation, Prompt } from "./jobs.ts"
import type { OpenModel } from "./open-model.ts"

const decodeTemplate = Schema.decodeUnknownSync(Schema.Struct({ chat_template: Schema.String }))

/** No real text averages more, so a longer one is turned away without being tokenised. */
const MAX_CHARS_PER_TOKEN = 16

export async function complete(
  model: OpenModel<LlamaConfig>,
  { messages, opening, maxTokens, temperature }: Prompt,
  signal: AbortSignal,
  onText: (text: string) => void,
): Promise<Generation> {
  const context = model.config.max_position_embeddings
  const prompt = render(model, messages) + (opening ?? "")
  const input = prompt.length < context * MAX_CHARS_PER_TOKEN ? model.tokenizer.encode(prompt).ids : undefined
  if (!input || input.length >= context) return { text: "", stop: "no_room", inputTokens: 0, outputTokens: 0 }

  const output: Array<number> = []
  let text = ""
  const ending = (stop: Generation["stop"]): Generation => ({
    text: (opening ?? "") + text,
    stop,
    inputTokens: input.length,
    outputTokens: output.length,
  })

  for await (const token of generate(model, input, temperature, signal)) {
    output.push(token)
    // A character can span tokens, and is held back until it is whole.
    const whole = model.tokenizer.decode(output, { skip_special_tokens: true }).replace(/\uFFFD+$/, "")
    if (whole.length > text.length) onText(whole.slice(text.length))
    text = whole
    if (opening && parseObject(opening + text)) break
    if (output.length >= Math.min(maxTokens, context - input.length)) return ending("length")
  }
  return ending("end")
}

function render({ tokenizer, tokenizerConfig }: OpenModel<LlamaConfig>, messages: Prompt["messages"]): string {
  // Text that spells one of the template's own tokens must not open or close a message.
  const reserved = Array.from(tokenizer.get_added_tokens_decoder().values(), ({ content }) => content)
  const defuse = (text: string): string =>
    reserved.reduce((rest, token) => rest.split(token).join(`${token.slice(0, 1)} ${token.slice(1)}`), text)

  return new Template(decodeTemplate(tokenizerConfig).chat_template).render({
    ...tokenizerConfig,
    messages: messages.map(({ role, content }) => ({ role, content: defuse(content) })),
    add_generation_prompt: true,
  })
}
