import fs from "node:fs"
import path from "node:path"
import { judgePath } from "@village/core/judges/judge"
import { Invalid, invalid } from "@village/core/problems/problem"
import { withUnixLines } from "@village/core/text/encoding"
import { assemble, parseWorld } from "@village/core/workspace/assemble"
import type { Workspace } from "@village/core/workspace/workspace"
import type { Environment } from "@village/core/world/environment"
import { ORDINANCE_PATH, promptPaths, runRulesPath, WORLD_PATH } from "@village/core/world/layout"
import type { World } from "@village/core/world/world"
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import { markUntaught } from "./cases.ts"
import { loadEnvironment } from "./environment.ts"
import { readText, readTextSync } from "./text-file.ts"

/** Reads a village's folder once, as it stands. */
export const loadWorkspace = Effect.fnUntraced(function* (dir: string): Effect.fn.Return<Workspace, Invalid> {
  const root = yield* findWorkspace(dir)
  return yield* readWorkspace(root, yield* loadEnvironment(root))
})

/** The real path of a folder that holds a world.json. */
export const findWorkspace = (dir: string): Effect.Effect<string, Invalid> =>
  Effect.suspend(() =>
    fs.existsSync(path.join(dir, WORLD_PATH))
      ? Effect.succeed(fs.realpathSync(dir))
      : Effect.fail(
          invalid(
            `there is no ${WORLD_PATH} in ${path.resolve(dir)}`,
            "make a village with `village init`, or name one with `--workspace DIR`",
          ),
        ),
  )

export const readWorkspace = Effect.fnUntraced(function* (
  root: string,
  env: Environment,
): Effect.fn.Return<Workspace, Invalid> {
  const text = yield* readText(path.join(root, WORLD_PATH), WORLD_PATH)
  const world = yield* Effect.fromResult(parseWorld(text))
  const { files, unreadable } = readMembersFiles(root, world)
  const workspace = assemble(root, world, { [WORLD_PATH]: text, ...files }, env)

  // A judge whose file cannot be read is invalid, like one whose file is wrong, and does not stop the village.
  const judges = new Map(workspace.judges)
  for (const judge of judges.values()) {
    const problems = unreadable.get(judgePath(judge.id))?.problems
    if (problems) judges.set(judge.id, { ...judge, file: Result.fail(problems) })
    unreadable.delete(judgePath(judge.id))
  }
  if (unreadable.size) return yield* new Invalid({ problems: [...unreadable.values()].flatMap((it) => it.problems) })
  return markUntaught({ ...workspace, judges })
})

/** The servants' and judges' files that `world` calls for, by path. Those that do not exist are left out. */
export function readMembersFiles(
  root: string,
  world: World,
): { readonly files: Record<string, string>; readonly unreadable: Map<string, Invalid> } {
  const files: Record<string, string> = {}
  const unreadable = new Map<string, Invalid>()
  const ofServants = world.agents.flatMap(({ id }) =>
    fs.existsSync(`${root}/agents/${id}`) ? [...promptPaths(id), runRulesPath(id)] : [],
  )
  for (const name of [ORDINANCE_PATH, ...ofServants, ...world.judges.map(({ id }) => judgePath(id))]) {
    const text = readTextSync(`${root}/${name}`, name)
    if (Result.isFailure(text)) unreadable.set(name, text.failure)
    // A checkout on Windows must send the models the same bytes as any other.
    else if (text.success !== undefined) files[name] = withUnixLines(text.success)
  }
  return { files, unreadable }
}
