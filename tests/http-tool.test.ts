import fs from "node:fs"
import { createServer } from "node:http"
import { expect, test } from "vitest"
import { until } from "./support/command.ts"
import { listen } from "./support/loopback.ts"
import { inTurn, passOn } from "./support/replies.ts"
import { makeVillage } from "./support/village.ts"

const TOKEN = "crm-token-4711"
const headers = { Authorization: "Bearer ${CRM_TOKEN}" }

test("a servant reads a page, and its token reaches neither the model, the journal nor the log", async () => {
  const crm = createServer((request, response) =>
    response.writeHead(200, { "content-type": "text/html" }).end(`<h1>Hello</h1>${request.headers.authorization}`),
  )
  const url = `http://127.0.0.1:${await listen(crm)}`
  const script = inTurn(["http", { url: `${url}/api/me`, method: "get" }], ["http", { url: `${url}/admin` }])
  const v = await makeVillage({
    servants: { ix: { http: [{ url: `${url}/api/*`, headers }], script } },
    env: { CRM_TOKEN: TOKEN },
  })
  const { stdout, stderr } = await v.cli("run", "--log", "go")
  expect(JSON.parse(stdout)).toEqual(["HTTP 200 OK\n\n# Hello\n\n[hidden]", expect.stringMatching(/^Refused/)])
  expect(stderr).toContain("fence refused: ")
  const kept = fs
    .readdirSync(`${v.dir}/.village`, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
  const seen = JSON.stringify(v.chats.map(({ body }) => body))
  expect(seen).not.toMatch(/Authorization|CRM_TOKEN/)
  expect(
    [seen, stderr, ...kept.map((file) => fs.readFileSync(`${file.parentPath}/${file.name}`, "latin1"))].join(),
  ).not.toContain(TOKEN)
})

test.each([
  ["POST", 1, /outcome of this call is unknown/],
  ["GET", 2, /HTTP 200/],
])("a %s that a crash cut short is made %i times in all", async (method, times, result) => {
  let calls = 0
  const url = `http://127.0.0.1:${await listen(createServer((_, response) => ++calls > 1 && response.end()))}/orders`
  const v = await makeVillage({
    servants: { ix: { http: [{ url, methods: [method] }], script: passOn("http", { url, method }) } },
  })
  const running = v.start(["run", "go"])
  await until(() => calls > 0)
  running.child.kill("SIGKILL")
  await running.done
  expect((await v.cli("resume")).stdout).toMatch(result)
  expect(calls).toBe(times)
})

test("doctor lists each address with the variables that would go there", async () => {
  const http = [{ url: "https://crm.example.com/*", headers }]
  const v = await makeVillage({ servants: { ix: { http } }, env: { CRM_TOKEN: TOKEN } })
  expect((await v.cli("doctor")).stdout).toContain("GET https://crm.example.com/*, with CRM_TOKEN")
})

test("check says why a list cannot work, and quotes no header", async () => {
  const http = [{ url: "https://crm.example.com/*", headers: { ...headers, "X-Api-Key": TOKEN } }]
  const v = await makeVillage({ servants: { ix: { http, enabledTools: ["file"] } } })
  const { stdout, stderr } = await v.cli("check")
  for (const fault of ["CRM_TOKEN is not set", "spell out X-Api-Key", "list, but not the tool"])
    expect(stdout + stderr).toContain(fault)
  expect(stdout + stderr).not.toContain(TOKEN)
})
