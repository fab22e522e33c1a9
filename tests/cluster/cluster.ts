// Daemons that share a scratch village and a database.
import { inject } from "vitest"
import { until } from "../support/command.ts"
import { serve, type TestDaemon } from "../support/daemon.ts"
import type { ChatCall } from "../support/replies.ts"
import { makeVillage, type VillageSpec } from "../support/village.ts"
import { isBalanced, newDatabase, rowsOf } from "./postgres.ts"

/** Each daemon calls the models with its own number for a key. */
export const callerOf = ({ headers }: ChatCall) => Number(String(headers.authorization).split(" ")[1])

export async function makeCluster(size: number, spec: VillageSpec = {}, server: string = inject("postgres")) {
  const url = newDatabase(server)
  const village = await makeVillage({
    ...spec,
    model: { apiKeyEnv: "CALLER", ...spec.model },
    env: { ...spec.env, VILLAGE_DATABASE_URL: url, CALLER: "-1" },
  })
  const daemons: Array<TestDaemon> = []
  let started = 0

  async function join(...args: Array<string>) {
    const number = started++
    return (daemons[number] = await serve(village, args, { env: { CALLER: `${number}` } }))
  }
  /** Waits until the shards are shared out among that many daemons. */
  const balanced = (count: number) => until(() => isBalanced(url, count))

  await Promise.all(Array.from({ length: size }, () => join()))
  if (size > 0) await balanced(size)
  return { ...village, daemons, join, balanced, database: url, rows: (select: string) => rowsOf(url, select) }
}
