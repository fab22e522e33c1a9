import * as Argument from "effect/cli/Argument"
import * as Command from "effect/cli/Command"
import { json } from "../program/flags.ts"
import { lazy } from "../program/lazy.ts"
import { requestFlags } from "../run/flags.ts"

const request = Argument.String("request").pipe(Argument.withDescription("The request's id"))

export const resume = Command.make(
  "resume",
  { request: Argument.optional(request), log: requestFlags.log, json },
  lazy(async () => (await import("./resume.ts")).resume),
).pipe(Command.withDescription("Finish the requests of processes that were killed, or one request's conversation"))

export const cancel = Command.make(
  "cancel",
  { request, json },
  lazy(async () => (await import("./cancel.ts")).cancel),
).pipe(Command.withDescription("Cancel a request, whichever process runs it"))
