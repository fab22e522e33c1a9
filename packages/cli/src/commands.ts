// Every command. A folder's command.ts holds only its flags and help; what it does is loaded when it runs.
import * as Command from "effect/cli/Command"
import { agent } from "./agents/command.ts"
import { approvals } from "./approvals/command.ts"
import { batch } from "./batch/command.ts"
import { diff, undo } from "./changes/command.ts"
import { chat } from "./chat/command.ts"
import { check } from "./check/command.ts"
import { conversation, forget } from "./conversations/command.ts"
import { mcp, serve } from "./daemon/command.ts"
import { doctor } from "./doctor/command.ts"
import { gate } from "./gates/command.ts"
import { inbox } from "./inbox/command.ts"
import { init } from "./init/command.ts"
import { journal } from "./journal/command.ts"
import { judge } from "./judges/command.ts"
import { logs } from "./logs/command.ts"
import { WorkspaceFlag } from "./program/flags.ts"
import { cancel, resume } from "./requests/command.ts"
import { review } from "./review/command.ts"
import { run } from "./run/command.ts"
import { schedule } from "./schedules/command.ts"
import { schema } from "./schema/command.ts"
import { map, stats, trace } from "./views/command.ts"

export const village = Command.make("village").pipe(
  Command.withDescription("Run a village of agents in which people, not models, decide where work goes."),
  Command.withSubcommands([
    // One to a line, in the order in which `--help` lists them.
    init,
    run,
    chat,
    serve,
    mcp,
    schedule,
    batch,
    inbox,
    resume,
    cancel,
    diff,
    undo,
    conversation,
    forget,
    check,
    gate,
    review,
    doctor,
    agent,
    judge,
    approvals,
    logs,
    trace,
    map,
    stats,
    journal,
    schema,
  ]),
  Command.withGlobalFlags([WorkspaceFlag]),
)
