import * as Result from "effect/Result"
import { decodeJson } from "../json/decode.ts"
import { type Judge, judgePath } from "../judges/judge.ts"
import { parseJudgeFile } from "../judges/parse.ts"
import { Invalid } from "../problems/problem.ts"
import { chatEndpoint, decisionEndpoint } from "./endpoints.ts"
import type { Environment } from "./environment.ts"
import { WORLD_PATH } from "./layout.ts"
import { checkWorld } from "./references.ts"
import type { Servant, Workspace, WorkspaceFiles } from "./workspace.ts"
import { World } from "./world.ts"

/** The workspace that these files describe. Only world.json can fail it: a broken judge is just not active. */
export const workspaceFrom = (
  dir: string,
  files: WorkspaceFiles,
  env: Environment,
): Result.Result<Workspace, Invalid> =>
  Result.map(parseWorld(files[WORLD_PATH] ?? ""), (world) => assemble(dir, world, files, env))

export function parseWorld(text: string): Result.Result<World, Invalid> {
  // Checked first and with no place, because any line that a problem quotes might hold the key.
  if (/"api[-_]?key"\s*:\s*"[^"]/i.test(text)) {
    const fix = "move it to a variable or to .env, and name that variable in `apiKeyEnv`"
    return Result.fail(new Invalid({ problems: [{ path: WORLD_PATH, message: "`apiKey` cannot be kept here", fix }] }))
  }
  return decodeJson(WORLD_PATH, text, World, { check: checkWorld })
}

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
  const decision = decisionEndpoint(world.decisionModel, env)
  return {
    dir,
    files,
    world,
    reception: world.reception ?? servants[0]?.id ?? "",
    servants: new Map(servants.map((servant) => [servant.id, servant])),
    judges: new Map(judges.map((judge) => [judge.id, judge])),
    models: new Map(world.modelTemplates.map((template) => [template.id, chatEndpoint(template, env)])),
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
