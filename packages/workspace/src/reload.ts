import path from "node:path"
import { judgePath } from "@village/core/judges/judge"
import { Invalid } from "@village/core/problems/problem"
import { assemble, parseWorld } from "@village/core/workspace/assemble"
import { judgeProblems } from "@village/core/workspace/judge-status"
import type { Workspace } from "@village/core/workspace/workspace"
import { WORLD_PATH } from "@village/core/world/layout"
import type { World } from "@village/core/world/world"
import * as Equivalence from "effect/Equivalence"
import * as Result from "effect/Result"
import { markUntaught } from "./cases.ts"
import { readMembersFiles } from "./load.ts"
import { readTextSync } from "./text-file.ts"

export interface Reloaded {
  /** `last` itself when nothing that is in use has changed. */
  readonly workspace: Workspace
  /** By path: the files whose present text was not taken. */
  readonly broken: ReadonlyMap<string, Invalid>
}

const sameFiles = Equivalence.Record(Equivalence.String)

/** Reads the folder again. Each file that an edit broke stays as it is in `last`. */
export function reload(last: Workspace): Reloaded {
  const edited = readWorld(last)
  const { text, world } = Result.getOrElse(edited, () => ({ text: last.files[WORLD_PATH] ?? "", world: last.world }))
  const { files, unreadable: broken } = readMembersFiles(last.dir, world)
  files[WORLD_PATH] = text
  if (Result.isFailure(edited)) broken.set(WORLD_PATH, edited.failure)

  const withLastGood = (): Workspace => {
    const good = broken.keys().flatMap((name) => (last.files[name] === undefined ? [] : [[name, last.files[name]]]))
    const serving = { ...files, ...Object.fromEntries(good) }
    return markUntaught(sameFiles(serving, last.files) ? last : assemble(last.dir, world, serving, last.env))
  }

  // Whether a judge's edit is broken shows only beside the servants that it routes to.
  const draft = withLastGood()
  const brokenBefore = broken.size
  for (const judge of draft.judges.values()) {
    const name = judgePath(judge.id)
    const problems = draft.files[name] === last.files[name] ? [] : judgeProblems(draft, judge)
    if (problems.length) broken.set(name, new Invalid({ problems }))
  }
  return { workspace: broken.size === brokenBefore ? draft : withLastGood(), broken }
}

function readWorld(last: Workspace): Result.Result<{ text: string; world: World }, Invalid> {
  return Result.flatMap(readTextSync(path.join(last.dir, WORLD_PATH), WORLD_PATH), (text) => {
    if (text === undefined)
      return Result.fail(new Invalid({ problems: [{ path: WORLD_PATH, message: "the file is gone" }] }))
    return text === last.files[WORLD_PATH]
      ? Result.succeed({ text, world: last.world })
      : Result.map(parseWorld(text), (world) => ({ text, world }))
  })
}
