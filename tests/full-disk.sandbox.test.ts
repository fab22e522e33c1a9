// What callers are told when the journal cannot grow. It needs Linux's `prlimit`.
import { execFileSync } from "node:child_process"
import fs from "node:fs"
import { isDeepStrictEqual } from "node:util"
import { expect, test } from "vitest"
import { type Running, until } from "./support/command.ts"
import { serve, type TestDaemon } from "./support/daemon.ts"
import { SECRET, startReceiver } from "./support/hooks.ts"
import { makeVillage } from "./support/village.ts"

async function kill({ child, done }: Running): Promise<void> {
  child.kill("SIGKILL")
  await done
}

/** From now on the process can write no byte to any file, or with `unlimited` any number again. */
const limitFiles = ({ child }: Running, bytes: 0 | "unlimited") =>
  execFileSync("prlimit", ["--pid", `${child.pid}`, `--fsize=${bytes}:`])

/** A village whose model, at its first call, takes all room from the process that `fills` names. */
async function filling(spec = {}) {
  let victim: Running
  const script = () => {
    if (v.chats.length === 1) limitFiles(victim, 0)
    return "done"
  }
  const v = await makeVillage({ servants: { luna: { script } }, ...spec })
  return { v, fills: <A extends Running>(running: A) => (victim = running) as A }
}

test("a command's request that was reported as failed is not resumed", async () => {
  const { v, fills } = await filling()
  const { code, json } = await fills(v.start(["run", "--json", "go"])).done
  expect([code, json.status, json.error]).toEqual([1, "failed", expect.stringContaining("Free some disk space")])
  expect((await v.cli("resume")).stderr).toContain("nothing to resume")
  expect((await v.cli("cancel", json.request, "--json")).json.status).toBe("failed")
  expect(v.chats).toHaveLength(1)
})

test("a receiver is told of a failure that only a later process could store", async () => {
  const { entry, notices } = await startReceiver()
  const { v, fills } = await filling({ world: { notify: [entry] }, env: { HOOK_SECRET: SECRET } })
  const { request } = (await fills(v.start(["run", "--json", "go"])).done).json
  await serve(v)
  await until(() => notices.length)
  expect(notices).toMatchObject([{ type: "request.ended", data: { request, status: "failed" } }])
})

test.each([
  ["/v1/requests", { message: "go", wait: true }],
  ["/v1/chat/completions", { model: "luna", messages: [{ role: "user", content: "go" }] }],
])("what failed at %s stays failed for every daemon, after a kill too", async (route, sent) => {
  const { v, fills } = await filling()
  const [daemon, other] = [fills(await serve(v)), await serve(v)]
  const { body } = await daemon.call(route, sent)
  expect(body.status ?? body.error.code).toBe("failed")
  const statuses = async (asked: TestDaemon) => (await asked.call("/v1/requests")).body.requests.map((it) => it.status)
  expect([await statuses(daemon), await statuses(other)]).toEqual([["failed"], ["failed"]])

  await kill(daemon)
  await until(() => fs.readdirSync(`${v.dir}/.village/failed`).length === 0)
  expect([await statuses(other), v.chats.length]).toEqual([["failed"], 1])
})

test("a daemon that has locked a file outlives a write past the limit", async () => {
  const { v, fills } = await filling({
    files: { "judges/old/cases.jsonl": '{ "message": "Hi", "customer": "ann" }\n' },
  })
  const daemon = fills(await serve(v))
  expect(await (await daemon.fetch("/v1/customers/ann", undefined, { method: "DELETE" })).json()).toMatchObject({
    cases: 1,
  })
  expect((await daemon.ask("go")).status).toBe("failed")
  expect((await daemon.call("/healthz")).status).toBe(503)
})

test("a daemon is unhealthy and takes nothing, and recovers by itself", async () => {
  const { v, fills } = await filling()
  const daemon = fills(await serve(v))
  const failed = await daemon.ask("go", { conversation: "room" })
  const { status, body } = await daemon.call("/healthz")
  expect([status, body.error.message]).toEqual([503, expect.not.stringContaining(v.dir)])
  expect((await daemon.call("/v1/requests", { message: "refused" })).status).toBe(503)

  limitFiles(daemon, "unlimited")
  expect((await daemon.call("/healthz")).status).toBe(200)
  expect((await v.cli("run", "--conversation", "room", "again")).stdout).toBe("done\n")
  await until(async () => isDeepStrictEqual((await daemon.call(`/v1/requests/${failed.request}`)).body, failed))
  expect(v.chats).toHaveLength(2)
})
