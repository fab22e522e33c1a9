import { embed } from "./inference/embed.ts"
import { serve } from "./inference/serve.ts"
import { bert, BertConfig } from "./weights/bert.ts"

// One sentence is too little work to share out: on a busy machine, the threads only wait for each other.
serve({ kind: "a BERT sentence model", config: BertConfig, describe: bert, threads: 1 }, embed)
