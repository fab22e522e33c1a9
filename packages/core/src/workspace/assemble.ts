import * as Result from "effect/Result"
import { decodeJson } from "../json/decode.ts"
import { type Judge, judgePath } from "../judges/judge.ts"
import { parseJudgeFile } from "../judges/parse.ts"
import type { Invalid } from "../problems/problem.ts"
import type { Environment } from "../world/environment.ts"
import { withoutKeys } from "../world/keys.ts"
import { WORLD_PATH } from "../world/layout.ts"
import { checkWorld, oversizedList } from "../world/references.ts"
import { isChatProvider, World } from "../world/world.ts"
import { chatEndpoint, decisionEndpoint } from "./endpoints.ts"
import type { Servant, Workspace, WorkspaceFiles } from "./workspace.ts"

/** The workspace that these files describe. Only world.json can fail it: a broken judge is just not active. */
export const workspaceFrom = (
  dir: string,
  files: WorkspaceFiles,
  env: Environment,
): Result.Result<Workspace, Invalid> =>
  Result.map(parseWorld(files[WORLD_PATH] ?? ""), (world) => assemble(dir, world, files, env))

export const parseWorld = (text: string): Result.Result<World, Invalid> =>
  Result.flatMap(withoutKeys(WORLD_PATH, text), () =>
    decodeJson(WORLD_PATH, text, World, { oversize: oversizedList, check: checkWorld }),
  )

/** `workspaceFrom`, for a caller that has parsed world.json already to learn which files to read. */
export function assemble(dir: string, world: World, files: WorkspaceFiles, env: Environment): Workspace {
  const servants = inOrder(world.agents).map((entry): Servant => ({
    ...entry,
    name: entry.name ?? entry.id,
    connectedAgents: [...new Set(entry.connectedAgents)],
  }))
  const judges = inOrder(world.judges).map(({ id, name = id, enabled }): Judge => {
    const text = files[judgePath(id)]
    return { id, name, enabled, file: text === undefined ? undefined : parseJudgeFile(judgePath(id), text) }
  })
  const models = world.modelTemplates.flatMap(({ provider, ...template }) =>
    isChatProvider(provider) ? [[template.id, chatEndpoint({ ...template, provider }, env)] as const] : [],
  )
  const reception = world.reception ?? servants[0]?.id ?? ""
  // The model that already reads what users write, so that `auto` sends it to no new host.
  const withModel = servants.filter(({ command }) => !command)
  const usual = (withModel.find(({ id }) => id === reception) ?? withModel[0])?.modelTemplateId ?? models[0]?.[0]
  const chat = { templates: new Map(models), usual }
  const decision = Result.map(decisionEndpoint(world.decisionModel, env, chat), (endpoint) => ({
    ...endpoint,
    language: world.language,
  }))
  return {
    dir,
    files,
    world,
    env,
    reception,
    servants: new Map(servants.map((servant) => [servant.id, servant])),
    judges: new Map(judges.map((judge) => [judge.id, judge])),
    people: new Map(world.people.map((person) => [person.id, { ...person, name: person.name ?? person.id }])),
    callers: new Map(world.callers.map((caller) => [caller.id, caller])),
    models: chat.templates,
    decisionModel: Result.getOrUndefined(decision),
    whyNoDecisionModel: Result.isFailure(decision) ? decision.failure : undefined,
  }
}

/** By `order`, and then as in the file. An entry with no `order` counts as its place in the list. */
const inOrder = <A extends { readonly order?: number }>(entries: ReadonlyArray<A>): Array<A> =>
  entries
    .map((entry, index) => ({ entry, order: entry.order ?? index }))
    .sort((a, b) => a.order - b.order)
    .map(({ entry }) => entry)
