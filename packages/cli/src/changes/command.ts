import * as Argument from "effect/cli/Argument"
import * as Command from "effect/cli/Command"
import { json } from "../program/flags.ts"
import { lazy } from "../program/lazy.ts"

const request = Argument.String("request").pipe(
  Argument.withDescription("The request's id, or its start. By default, the latest that wrote in a work folder."),
  Argument.optional,
)

export const diff = Command.make(
  "diff",
  { request },
  lazy(async () => (await import("./diff.ts")).diff),
).pipe(Command.withDescription("Show what a request changed in its work folder"))

export const undo = Command.make(
  "undo",
  { request, json },
  lazy(async () => (await import("./undo.ts")).undo),
).pipe(Command.withDescription("Put back the files that a request changed, unless one has been edited since"))
