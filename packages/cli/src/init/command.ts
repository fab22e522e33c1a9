import * as Argument from "effect/cli/Argument"
import * as Command from "effect/cli/Command"
import * as Flag from "effect/cli/Flag"
import * as Effect from "effect/Effect"
import { text } from "../program/flags.ts"

export const init = Command.make(
  "init",
  {
    dir: Argument.String("dir").pipe(
      Argument.withDescription("Where (default: here, or a project's village/ for `coding`)"),
      Argument.optional,
    ),
    template: text("template", "NAME", "Another starting point than the example: `support` or `coding`"),
    language: Flag.Literals("language", ["en", "ja"]).pipe(
      Flag.withDescription("The language of its prompts, cases and replies"),
      Flag.withDefault("en"),
    ),
  },
  // Not `lazy`, which would look for a workspace in the folders above.
  (input) =>
    Effect.flatMap(
      Effect.promise(() => import("./init.ts")),
      (loaded) => loaded.init(input),
    ),
).pipe(
  Command.withDescription("Write a working village. No file is overwritten."),
  Command.withExamples([
    { command: "village init my-village" },
    { command: "village init --template coding" },
    { command: "village init --template support --language ja" },
  ]),
)
