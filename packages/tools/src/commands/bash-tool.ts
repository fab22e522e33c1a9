import type { Servant, Workspace } from "@village/core/workspace/workspace"
import { Seconds } from "@village/core/world/fields"
import { BASH } from "@village/core/world/tool-names"
import type { TurnCall } from "@village/runtime/state/turn"
import { defineTool, type Tool } from "@village/runtime/tools/tool"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import * as Struct from "effect/Struct"
import { knownRunRules } from "./run-rules.ts"
import { accessOfCommands } from "./run-tool.ts"

const shell = Effect.promise(() => import("./bash-command.ts"))

const BashArgs = Schema.Struct({
  command: Schema.NonEmptyString.annotate({ description: "The command line, or a script of several lines" }),
  timeoutSecs: Schema.optionalKey(Seconds.annotate({ description: "When to stop it, in seconds" })),
})

/** The sandbox bounds what a command can do only while nothing can leave it. */
export const needsApproval = ({ sandbox, network }: Servant): boolean => !sandbox || network === true

const describe = (servant: Servant, timeoutSecs: number): string =>
  [
    "Run a bash command, and get its exit code and output. Each call is a new shell that starts in the work folder, with",
    `no input or terminal. It is stopped after ${timeoutSecs} s, unless you set timeoutSecs.`,
    "Start a server with `server > /tmp/server.log 2>&1 &`: later calls can reach it until you give your answer.",
    `Files in ${servant.sandbox ? "/tmp" : "$TMPDIR"} last for the request. Long output is cut, and saved there whole.`,
    ...(servant.readOnly ? ["The work folder is read-only."] : []),
    needsApproval(servant)
      ? "Each call needs a person's approval."
      : "There is no network but localhost, so nothing can be downloaded.",
  ].join(" ")

/** Other tools of this name take a `description`, and a `timeout`: some in seconds, and some in milliseconds. */
const respell: Tool["respell"] = (given) => {
  const args = Struct.omit(given, ["description", "timeout"])
  const time = Number(given.timeout)
  return time > 0 ? { timeoutSecs: time < 1000 ? time : time / 1000, ...args } : args
}

export const bashTool = (workspace: Workspace, servant: Servant): Tool<TurnCall> =>
  defineTool({
    name: BASH,
    description: describe(servant, knownRunRules(workspace, servant.id).timeoutSecs),
    args: BashArgs,
    respell,
    action: ({ command, timeoutSecs }, call: TurnCall) => ({
      access: accessOfCommands(call.servant),
      pollable: true,
      permission: Effect.flatMap(shell, ({ permissionFor }) => permissionFor(command, call)),
      run: Effect.flatMap(shell, ({ runBash }) => runBash(command, timeoutSecs, call)),
    }),
  })
