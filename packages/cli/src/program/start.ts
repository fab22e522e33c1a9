// The process around a command: signals, a closed pipe, errors and the exit code.
import { errorMessage } from "@village/core/problems/error-message"
import { Invalid } from "@village/core/problems/problem"
import * as Cause from "effect/Cause"
import * as CliConfig from "effect/cli/CliConfig"
import * as CliError from "effect/cli/CliError"
import * as CliOutput from "effect/cli/CliOutput"
import * as Command from "effect/cli/Command"
import * as GlobalFlag from "effect/cli/GlobalFlag"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import manifest from "../../../../package.json" with { type: "json" }
import { showDownloads } from "../terminal/downloads.ts"
import { note } from "../terminal/output.ts"
import { ExitCode } from "./exit-code.ts"
import { onSignals } from "./signals.ts"

// Only effect/cli's file flags and prompts use the platform's services. No command has either, and loading the services
// would be a fifth of the time that `--help` takes.
const NO_PLATFORM = Context.empty() as Context.Context<Command.Environment>

export function start<Name extends string, Input, Shared>(
  command: Command.Command<Name, Input, Shared, unknown>,
  args: ReadonlyArray<string>,
): void {
  let stoppedWith: number | undefined

  function stop(code: number): void {
    stoppedWith ??= code
    fiber.interruptUnsafe()
  }

  onSignals(stop)
  showDownloads()
  process.stdout.on("error", ({ code, message }: NodeJS.ErrnoException) => {
    // A reader that closes the pipe early, such as `head`, is not an error.
    if (code === "EPIPE") return stop(ExitCode.ok)
    note(`cannot write the output: ${message}`)
    stop((process.exitCode = ExitCode.failed))
  })
  process.stderr.on("error", () => {})

  const fiber = Command.runWith(command, { version: manifest.version })(args).pipe(
    Effect.provideService(CliOutput.Presenter, presenter),
    Effect.provideService(CliConfig.CliConfig, {
      builtIns: [GlobalFlag.Help, GlobalFlag.Version, GlobalFlag.Completions],
    }),
    Effect.provideContext(NO_PLATFORM),
    Effect.runFork,
  )

  fiber.addObserver((exit) => {
    if (Exit.isFailure(exit) && !Cause.hasInterruptsOnly(exit.cause))
      process.exitCode = report(Cause.squash(exit.cause))
    else if (Exit.isFailure(exit)) process.exitCode ??= stoppedWith ?? ExitCode.interrupted
    // What was interrupted may have left standard input or a download open.
    if (stoppedWith !== undefined) process.stdout.write("", () => process.stderr.write("", () => process.exit()))
  })
}

/** A mistake in usage gets its own message and a pointer to the help, not the whole help. */
const presenter: CliOutput.Presenter = {
  present: (event) =>
    event._tag === "InvalidInvocation"
      ? Effect.sync(() => {
          for (const error of event.errors) note(error.message)
          note(`Usage: ${event.helpDoc.usage}\nSee \`${event.commandPath.join(" ")} --help\`.`)
        })
      : CliOutput.defaultPresenter.present(event),
}

function report(error: unknown): ExitCode {
  if (error instanceof CliError.ShowHelp) return error.errors.length ? ExitCode.invalid : ExitCode.ok
  note((process.env.VILLAGE_DEBUG && error instanceof Error && error.stack) || errorMessage(error))
  return error instanceof Invalid ? ExitCode.invalid : ExitCode.failed
}
