import * as Schema from "effect/Schema"
import type { Network } from "./network.ts"

export const BertConfig = Schema.Struct({
  model_type: Schema.Literal("bert"),
  hidden_act: Schema.Literal("gelu"),
  hidden_size: Schema.Natural,
  layer_norm_eps: Schema.Finite,
  max_position_embeddings: Schema.Natural,
  num_attention_heads: Schema.Natural,
  num_hidden_layers: Schema.Natural,
})
export type BertConfig = typeof BertConfig.Type

/** From a batch of `tokens` of one length, which so needs no mask, to the mean of each one's last states. */
export function bert(net: Network, config: BertConfig): void {
  const addAndNormalise = (a: string, b: string, layer: string): string =>
    net.apply(
      "LayerNormalization",
      [net.apply("Add", [a, b]), net.weight(`${layer}.LayerNorm.weight`), net.weight(`${layer}.LayerNorm.bias`)],
      { epsilon: config.layer_norm_eps },
    )

  const tokens = net.input("tokens", "int32", ["batch", "length"])
  const length = net.apply("Shape", [tokens], { start: 1 })
  const places = net.apply("Slice", [net.weight("embeddings.position_embeddings.weight"), net.integers(0), length])
  const segment = net.apply("Gather", [net.weight("embeddings.token_type_embeddings.weight"), net.integers(0)])
  const words = net.lookUp(tokens, "embeddings.word_embeddings")
  let state = addAndNormalise(words, net.apply("Add", [places, segment]), "embeddings")

  for (let index = 0; index < config.num_hidden_layers; index++) {
    const layer = `encoder.layer.${index}`
    const heads = ["query", "key", "value"].map((part) => net.coarseLinear(state, `${layer}.attention.self.${part}`))
    const attended = net.apply("com.microsoft.MultiHeadAttention", heads, { num_heads: config.num_attention_heads })
    state = addAndNormalise(
      state,
      net.coarseLinear(attended, `${layer}.attention.output.dense`),
      `${layer}.attention.output`,
    )
    const widened = net.apply("Gelu", [net.coarseLinear(state, `${layer}.intermediate.dense`)])
    state = addAndNormalise(state, net.coarseLinear(widened, `${layer}.output.dense`), `${layer}.output`)
  }

  const means = net.output("means", ["batch", config.hidden_size])
  net.apply("ReduceMean", [state, net.integers(1)], { keepdims: 0 }, [means])
}
