import type { Servant, Workspace } from "@village/core/workspace/workspace"
import type { TurnCall } from "@village/runtime/state/turn"
import { defineTool, type Tool, type ToolAction } from "@village/runtime/tools/tool"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { knownRunRules, type RunRules } from "./run-rules.ts"

const commands = Effect.promise(() => import("./run-command.ts"))

export const RUN = "run"

/** Only the sandbox can promise that a command leaves the work folder as it was. */
export const accessOfCommands = ({ readOnly, sandbox }: Servant): ToolAction["access"] =>
  readOnly && sandbox ? "read" : "write"

const RunArgs = Schema.Struct({
  command: Schema.NonEmptyString.annotate({ description: "The program alone, such as `git`" }),
  args: Schema.optionalKey(Schema.Array(Schema.String).annotate({ description: "Its arguments, one to an item" })),
})

function describe({ allow, deny, timeoutSecs }: RunRules): string {
  const listed = (patterns: ReadonlyArray<string>) => patterns.map((pattern) => `\`${pattern}\``).join(", ")
  return [
    "Run one program in the work folder, and get its exit code and output. There is no shell, so pipes,",
    `redirections, wildcards and variables are passed on as plain text. It is stopped after ${timeoutSecs} s.`,
    allow.length > 0
      ? `You may run these, where a final * stands for any more arguments: ${listed(allow)}. Any other`
      : "Each",
    "command needs a person's approval.",
    ...(deny.length > 0 ? [`These are always refused: ${listed(deny)}.`] : []),
  ].join(" ")
}

export const runTool = (workspace: Workspace, servant: Servant): Tool<TurnCall> =>
  defineTool({
    name: RUN,
    description: describe(knownRunRules(workspace, servant.id)),
    args: RunArgs,
    action: ({ command, args = [] }, call: TurnCall) => ({
      access: accessOfCommands(call.servant),
      pollable: true,
      permission: Effect.flatMap(commands, ({ permissionFor }) => permissionFor([command, ...args], call)),
      run: Effect.flatMap(commands, ({ runCommand }) => runCommand([command, ...args], call)),
    }),
  })
