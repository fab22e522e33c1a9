import { complete } from "./inference/complete.ts"
import { serve } from "./inference/serve.ts"
import { llama, LlamaConfig } from "./weights/llama.ts"

serve({ kind: "a Llama model like SmolLM2", config: LlamaConfig, describe: llama, threads: 0 }, complete)
