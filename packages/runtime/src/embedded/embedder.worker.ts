import { embed } from "./inference/embed.ts"
import { serve } from "./inference/serve.ts"
import { bert, BertConfig } from "./weights/bert.ts"

serve({ kind: "a BERT sentence model", config: BertConfig, describe: bert }, embed)
