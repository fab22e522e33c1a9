import { openSnapshots } from "@village/tools/snapshots/open"
import { openJournal } from "@village/village/open/journal"
import { findWorkspace } from "@village/workspace/load"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import { beginningWith, latest } from "../views/trace.ts"

/** The request that was named, or else the latest that wrote, or else the latest. The workspace need not be valid. */
export const chooseRequest = Effect.fnUntraced(function* (workspace: string, named: Option.Option<string>) {
  const store = yield* openJournal(workspace)
  const snapshots = yield* openSnapshots(yield* findWorkspace(workspace))
  const id = Option.isSome(named) ? named.value : yield* snapshots.latest
  return { snapshots, stored: yield* id === undefined ? latest(store) : beginningWith(store, id) }
})
