import { defineTool, type Tool } from "@village/runtime/tools/tool"
import * as Schema from "effect/Schema"
import * as Semaphore from "effect/Semaphore"
import { diskWork } from "./disk-work.ts"

// A servant can be in several conversations at once, and no work folder's lock covers its memory.
const oneAtATime = Semaphore.makeUnsafe(1)

export const rememberTool: Tool = defineTool({
  name: "remember",
  description: "Add one short note to your memory, which you are shown in every later request.",
  args: Schema.Struct({ text: Schema.String.check(Schema.isMaxLength(2000)) }),
  action: ({ text }, { workspace, servant }) => ({
    access: "write",
    run: oneAtATime.withPermit(
      diskWork(async () => (await import("./memory.ts")).remember(text, workspace.dir, servant.id)),
    ),
  }),
})
