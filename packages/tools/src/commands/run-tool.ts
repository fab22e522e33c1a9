import type { TurnCall } from "@village/runtime/state/turn"
import { defineTool, type Tool } from "@village/runtime/tools/tool"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"

const commands = Effect.promise(() => import("./run-command.ts"))

export const runTool: Tool<TurnCall> = defineTool({
  name: "run",
  description:
    "Run one program in the work folder, and get its exit code and output. There is no shell, so pipes, " +
    "redirections, wildcards and variables are passed on as plain text. A person decides which commands are allowed.",
  args: Schema.Struct({
    command: Schema.NonEmptyString.annotate({ description: "The program alone, such as `git`" }),
    args: Schema.optionalKey(Schema.Array(Schema.String).annotate({ description: "Its arguments, one to an item" })),
  }),
  action: ({ command, args = [] }, call: TurnCall) => ({
    // Only the sandbox can promise that a command leaves the work folder as it was.
    access: call.servant.readOnly && call.servant.sandbox ? "read" : "write",
    pollable: true,
    permission: Effect.flatMap(commands, ({ permissionFor }) => permissionFor([command, ...args], call)),
    run: Effect.flatMap(commands, ({ runCommand }) => runCommand([command, ...args], call)),
  }),
})
