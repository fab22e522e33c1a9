import path from "node:path"
import { parseEnv } from "node:util"
import type { Invalid } from "@village/core/problems/problem"
import { type Environment, environmentOf } from "@village/core/world/environment"
import * as Effect from "effect/Effect"
import { readOptionalText, withUnixLines } from "./text-file.ts"

/** The process's variables and the workspace's .env. The file stays out of `process.env`, which children inherit. */
export const loadEnvironment = (dir: string): Effect.Effect<Environment, Invalid> =>
  Effect.map(readOptionalText(path.join(dir, ".env"), ".env"), (text) =>
    environmentOf(process.env, parseEnv(withUnixLines(text ?? ""))),
  )
