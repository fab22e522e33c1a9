import { invalid, quoted } from "@village/core/problems/problem"
import { type Deleting, finishingAtOnce, forgetAsOwner } from "@village/village/deletion/deletion"
import { openJournal } from "@village/village/open/journal"
import { openModels } from "@village/village/open/models"
import { findWorkspace } from "@village/workspace/load"
import * as Effect from "effect/Effect"
import * as Scope from "effect/Scope"
import type { Handler } from "../program/lazy.ts"
import { harmless, note, printJson } from "../terminal/output.ts"

/** The village itself is opened only to cancel a request, so that a mistake in the workspace stops no other deletion. */
export const openForDeleting = Effect.fnUntraced(function* (workspace: string) {
  const village = yield* Effect.promise(() => import("../run/open.ts")).pipe(
    Effect.flatMap(({ openForCommand }) => openForCommand(workspace, { log: false })),
    Scope.provide(yield* Effect.scope),
    Effect.cached,
  )
  const dir = yield* findWorkspace(workspace)
  const store = yield* openJournal(workspace)
  return {
    dir,
    store,
    finish: finishingAtOnce(dir, store),
    models: yield* openModels,
    cancel: (request) => Effect.flatMap(village, ({ cancel }) => cancel(request)),
  } satisfies Deleting
})

export const forget: Handler<{ readonly customer: string; readonly json: boolean }> = Effect.fnUntraced(function* ({
  workspace,
  customer,
  json,
}) {
  const village = yield* openForDeleting(workspace)
  const forgotten = yield* forgetAsOwner(village, customer)
  if (!forgotten) {
    const fix = "They are forgotten already, or the id is not as their requests gave it."
    return yield* invalid(`there is no customer ${quoted(customer)}`, fix)
  }
  if (json) return printJson(forgotten)
  const { conversations, requests, memories, cases, namesakes } = forgotten
  const counts = `conversations: ${conversations}, requests: ${requests}, memories: ${memories}, cases: ${cases}`
  note(`Forgot ${harmless(forgotten.customer)} (${counts}).`)
  if (namesakes.length > 0) note(`Callers' customers of that name are kept: ${harmless(namesakes.join(", "))}`)
  if (!village.store.file) note("PostgreSQL keeps deleted rows in its files until you run ANALYZE and VACUUM FULL.")
})
