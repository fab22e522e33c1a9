import type * as Result from "effect/Result"
import type { ChatEndpoint } from "../chat/chat-model.ts"
import type { DecisionEndpoint } from "../decision/decision-model.ts"
import type { Judge } from "../judges/judge.ts"
import type { Problem } from "../problems/problem.ts"
import type { Environment } from "../world/environment.ts"
import type { CallerEntry, PersonEntry, ServantEntry, World } from "../world/world.ts"

/**
 * The text of world.json, the prompts and the judges' files, by path from the workspace (`agents/ix/Construct.md`).
 * None of them holds a key, so the journal can keep them and a resumed request can see them as they were.
 */
export type WorkspaceFiles = Readonly<Record<string, string>>

export type Servant = typeof ServantEntry.Type & { readonly name: string }

export type Person = typeof PersonEntry.Type & { readonly name: string }

export type Caller = typeof CallerEntry.Type

/** A village's folder as it stood at one moment. An edit makes a new one, so what is derived from it can be cached. */
export interface Workspace {
  /** Absolute, with links resolved. */
  readonly dir: string
  readonly files: WorkspaceFiles
  readonly world: World
  /** The variables as they were when the village was opened. They hold keys, so they are never stored. */
  readonly env: Environment
  /** The member that gets a request which names nobody. Empty in a village with no servant. */
  readonly reception: string
  readonly servants: ReadonlyMap<string, Servant>
  readonly judges: ReadonlyMap<string, Judge>
  readonly people: ReadonlyMap<string, Person>
  readonly callers: ReadonlyMap<string, Caller>
  /** By model template. A model that cannot be called, as when its key is missing, stops only those who need it. */
  readonly models: ReadonlyMap<string, Result.Result<ChatEndpoint, Problem>>
  readonly decisionModel: DecisionEndpoint | undefined
  /** When there is none: what is missing, and what to set. */
  readonly whyNoDecisionModel?: Problem | undefined
}

export const isMember = ({ servants, judges, people }: Workspace, id: string): boolean =>
  servants.has(id) || judges.has(id) || people.has(id)

export const memberIds = ({ servants, judges, people }: Workspace): Array<string> => [
  ...servants.keys(),
  ...judges.keys(),
  ...people.keys(),
]

/** A servant and the folder that it works in: all that its tools and commands are confined by. */
export interface Workplace {
  readonly workspace: Workspace
  readonly servant: Servant
  /** Absolute. */
  readonly workDir: string | undefined
  /** The request's `--work-dir`, which every servant then works in. */
  readonly movedTo?: string | undefined
}
