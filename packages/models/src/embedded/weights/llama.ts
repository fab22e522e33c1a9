import * as Schema from "effect/Schema"
import type { Network } from "./network.ts"
import type { Matrix } from "./safetensors.ts"

export const LlamaConfig = Schema.Struct({
  model_type: Schema.Literal("llama"),
  hidden_act: Schema.Literal("silu"),
  eos_token_id: Schema.Natural,
  hidden_size: Schema.Natural,
  max_position_embeddings: Schema.Natural,
  num_attention_heads: Schema.Natural,
  num_hidden_layers: Schema.Natural,
  num_key_value_heads: Schema.Natural,
  rms_norm_eps: Schema.Finite,
  rope_scaling: Schema.optionalKey(Schema.Null),
  rope_theta: Schema.Finite,
  vocab_size: Schema.Natural,
})
export type LlamaConfig = typeof LlamaConfig.Type

export const headSize = (config: LlamaConfig): number => config.hidden_size / config.num_attention_heads

/**
 * From further `tokens` of a text to the `logits` of the next. What each layer keeps of the earlier tokens comes in as
 * `past.*` and goes out, extended, as `present.*`. `total` counts all the tokens, and `last` is one less.
 */
export function llama(net: Network, config: LlamaConfig): void {
  const normalise = (state: string, layer: string): string =>
    net.apply("SimplifiedLayerNormalization", [state, net.weight(`${layer}.weight`)], { epsilon: config.rms_norm_eps })
  const memory = (length: string): Array<number | string> => [1, config.num_key_value_heads, length, headSize(config)]

  let state = net.lookUp(net.input("tokens", "int32", [1, "length"]), "model.embed_tokens")
  const counts = [net.input("last", "int32", [1]), net.input("total", "int32", [])]
  const rotations = [Math.cos, Math.sin].map((wave) => net.floats(rotation(config, wave)))

  for (let index = 0; index < config.num_hidden_layers; index++) {
    const layer = `model.layers.${index}`
    const kept = [`${index}.key`, `${index}.value`]
    const past = kept.map((name) => net.input(`past.${name}`, "float32", memory("before")))
    const present = kept.map((name) => net.output(`present.${name}`, memory("after")))

    const before = normalise(state, `${layer}.input_layernorm`)
    const heads = ["q", "k", "v"].map((part) => net.linear(before, `${layer}.self_attn.${part}_proj`))
    const attended = net.apply(
      "com.microsoft.GroupQueryAttention",
      [...heads, ...past, ...counts, ...rotations],
      { num_heads: config.num_attention_heads, kv_num_heads: config.num_key_value_heads, do_rotary: 1 },
      [net.name(), ...present],
    )
    state = net.apply("Add", [state, net.linear(attended, `${layer}.self_attn.o_proj`)])

    const after = normalise(state, `${layer}.post_attention_layernorm`)
    const gate = net.linear(after, `${layer}.mlp.gate_proj`)
    const opened = net.apply("Mul", [gate, net.apply("Sigmoid", [gate])])
    const widened = net.apply("Mul", [opened, net.linear(after, `${layer}.mlp.up_proj`)])
    state = net.apply("Add", [state, net.linear(widened, `${layer}.mlp.down_proj`)])
  }

  const final = normalise(net.apply("Gather", [state, net.integers(-1)], { axis: 1 }), "model.norm")
  const logits = net.linear(final, net.checkpoint.has("lm_head.weight") ? "lm_head" : "model.embed_tokens")
  net.apply("Identity", [logits], {}, [net.output("logits", [1, 1, config.vocab_size])])
}

/** The rotary position table: one angle for each position and each pair of a head's dimensions. */
function rotation(config: LlamaConfig, wave: (angle: number) => number): Matrix {
  const pairs = headSize(config) / 2
  const values = Float32Array.from({ length: config.max_position_embeddings * pairs }, (_, index) =>
    wave(Math.floor(index / pairs) / config.rope_theta ** ((index % pairs) / pairs)),
  )
  return { shape: [config.max_position_embeddings, pairs], values }
}
