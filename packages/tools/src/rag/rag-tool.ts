import { defineTool, type Tool } from "@village/runtime/tools/tool"
import * as Schema from "effect/Schema"
import * as Semaphore from "effect/Semaphore"
import { diskWork } from "../files/disk-work.ts"

const RagArgs = Schema.Struct({
  query: Schema.NonEmptyString.check(Schema.isMaxLength(1000)),
  offset: Schema.optionalKey(Schema.Natural.annotate({ description: "Where to read on, as the last result said" })),
})
export type RagArgs = typeof RagArgs.Type

// Each search takes a thread, and two of them would index the same documents twice.
const oneAtATime = Semaphore.makeUnsafe(1)

export const ragTool: Tool = defineTool({
  name: "rag",
  description:
    "Search your reference documents by keyword, and get the best passages with their file and line. " +
    "Use the words that the documents would use.",
  args: RagArgs,
  action: (args, context) => ({
    access: "read",
    run: diskWork(async (signal) => (await import("./rag.ts")).search(args, context, signal)).pipe(
      oneAtATime.withPermits(1),
    ),
  }),
})
