// What callers are told while PostgreSQL is away.
import { expect, onTestFinished, test } from "vitest"
import { until } from "../support/command.ts"
import { makeCluster } from "./cluster.ts"
import { startPostgres } from "./postgres.ts"

test("/healthz and `doctor --live` fail while the database is away, and pass once it returns", async () => {
  const server = await startPostgres()
  onTestFinished(server.remove)
  const { daemons, cli } = await makeCluster(1, {}, server.url)
  const health = async () => (await daemons[0].fetch("/healthz")).status
  expect(await health()).toBe(200)
  await server.crash()
  expect([await health(), (await cli("doctor", "--live")).code]).toEqual([503, 1])
  await server.start()
  await until(async () => (await health()) === 200)
  expect((await cli("doctor", "--live")).code).toBe(0)
})

test.each(["run", "chat"])("`%s` does not call a request failed that can still be resumed", async (command) => {
  const server = await startPostgres()
  onTestFinished(server.remove)
  async function script() {
    if (chats.length === 1) await server.crash()
    return "done"
  }
  const { start, cli, chats, rows } = await makeCluster(0, { servants: { luna: { script } } }, server.url)
  // A chat stays alive, and must let go of the request.
  const { child, output } = command === "run" ? start(["run", "go"]) : start(["chat"], { input: null })
  if (command === "chat") child.stdin.write("go\n")
  const [, request] = await until(() => /running: .* has not ended.*village resume (\w+)/.exec(output.stderr))

  await server.start()
  expect(rows("SELECT id, result FROM requests")).toEqual([{ id: request, result: null }])
  await until(async () => (await cli("resume", request)).stdout === "done\n")
})
