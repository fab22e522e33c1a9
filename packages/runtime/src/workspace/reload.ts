import path from "node:path"
import { isDeepStrictEqual } from "node:util"
import { parseJudgeFile } from "@village/core/judges/parse"
import { Invalid } from "@village/core/problems/problem"
import { assemble, parseWorld } from "@village/core/world/assemble"
import type { Environment } from "@village/core/world/environment"
import { judgePath, WORLD_PATH } from "@village/core/world/layout"
import type { Workspace } from "@village/core/world/workspace"
import type { World } from "@village/core/world/world"
import * as Result from "effect/Result"
import { readMembersFiles } from "./load.ts"
import { readTextSync } from "./text-file.ts"

export interface Reloaded {
  /** `last` itself when nothing that serves has changed. */
  readonly workspace: Workspace
  /** By path: the files whose present text was not taken. */
  readonly broken: ReadonlyMap<string, Invalid>
}

/** Reads the folder again. Each file that an edit broke stays as it is in `last`. */
export function reload(last: Workspace, env: Environment): Reloaded {
  const edited = readWorld(last)
  const { text, world } = Result.getOrElse(edited, () => ({ text: last.files[WORLD_PATH] ?? "", world: last.world }))
  const { files, unreadable: broken } = readMembersFiles(last.dir, world)
  files[WORLD_PATH] = text
  if (Result.isFailure(edited)) broken.set(WORLD_PATH, edited.failure)

  for (const { id } of world.judges) {
    const name = judgePath(id)
    const mistake = files[name] === last.files[name] ? undefined : judgeMistake(name, files[name], world)
    if (mistake) broken.set(name, mistake)
  }
  for (const name of broken.keys()) {
    const good = last.files[name]
    if (good !== undefined) files[name] = good
  }
  const workspace = isDeepStrictEqual(files, last.files) ? last : assemble(last.dir, world, files, env)
  return { workspace, broken }
}

function readWorld(last: Workspace): Result.Result<{ text: string; world: World }, Invalid> {
  return Result.flatMap(readTextSync(path.join(last.dir, WORLD_PATH), WORLD_PATH), (text = "") =>
    text === last.files[WORLD_PATH]
      ? Result.succeed({ text, world: last.world })
      : Result.map(parseWorld(text), (world) => ({ text, world })),
  )
}

function judgeMistake(name: string, text: string | undefined, world: World): Invalid | undefined {
  if (text === undefined) return undefined
  const file = parseJudgeFile(name, text)
  if (Result.isFailure(file)) return new Invalid({ problems: file.failure })
  const servants = new Set(world.agents.map(({ id }) => id))
  const targets = new Set([...file.success.rules, file.success.otherwise].flatMap(({ to }) => to))
  const problems = [...targets.difference(servants)].map((id) => ({
    path: name,
    message: `there is no servant \`${id}\``,
  }))
  return problems.length ? new Invalid({ problems }) : undefined
}
