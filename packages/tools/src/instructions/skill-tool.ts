import { defineTool, type Tool } from "@village/runtime/tools/tool"
import * as Schema from "effect/Schema"
import { diskWork } from "../files/disk-work.ts"

export const skillTool: Tool = defineTool({
  name: "skill",
  description: "Read the instructions of one of your skills, or another file that it refers to.",
  args: Schema.Struct({
    name: Schema.String,
    path: Schema.optionalKey(
      Schema.String.annotate({ description: "A file in the skill's folder; SKILL.md by default" }),
    ),
    offset: Schema.optionalKey(Schema.Natural.annotate({ description: "Where to read on, as the last result said" })),
  }),
  action: (args, place) => ({
    access: "read",
    run: diskWork(async () => (await import("./skills.ts")).readSkill(args, place)),
  }),
})
