import { hash, randomBytes } from "node:crypto"
import { once } from "node:events"
import fs from "node:fs"
import { createServer } from "node:http"
import path from "node:path"
import { expect, onTestFinished, test } from "vitest"
import { scratchFolder } from "../../../../../tests/support/folder.ts"
import { download } from "./download.ts"

const WEIGHTS = randomBytes(300_000)
const SHA256 = hash("sha256", WEIGHTS)
const CONFIG = '{"model_type":"bert"}'

async function listen(answer) {
  const calls = []
  const server = createServer((request, response) => {
    calls.push({ method: request.method, ...request.headers })
    answer(request, response)
  })
  await once(server.listen(0, "127.0.0.1"), "listening")
  onTestFinished(() => server.close().closeAllConnections())
  return { url: `http://127.0.0.1:${server.address().port}`, calls }
}

const serving =
  (bytes) =>
  ({ headers }, response) => {
    const start = Number(/\d+/.exec(headers.range ?? "0"))
    if (start >= bytes.length) response.writeHead(416).end()
    else response.writeHead(start ? 206 : 200, { etag: `"${"f".repeat(64)}"` }).end(bytes.subarray(start))
  }
const busy = (_, response) => response.writeHead(503, { "retry-after": "0" }).end()
const breakingOff = (_, response) =>
  response
    .writeHead(200, { "content-length": WEIGHTS.length })
    .write(WEIGHTS.subarray(0, 100_000), () => response.socket.end())
const inOrder =
  (...answers) =>
  (...call) =>
    (answers.length > 1 ? answers.shift() : answers[0])(...call)

/** As Hugging Face does: a small file by way of the hub's own cache, and a large one from a storage host. */
async function hubWith(store, config = CONFIG) {
  const storage = await listen(store)
  const hub = await listen(({ url, headers }, response) => {
    const blob = `"${hash("sha1", `blob ${CONFIG.length}\0${CONFIG}`)}"`
    const linked = { "x-linked-etag": `"${SHA256}"`, "x-linked-size": WEIGHTS.length }
    if (headers.authorization !== "Bearer hf_good") response.writeHead(401).end()
    else if (url === "/config.json") response.writeHead(307, { location: "/cached" }).end()
    else if (url === "/cached") response.writeHead(200, { etag: `W/${blob}` }).end(config)
    else response.writeHead(302, { location: storage.url, ...linked }).end()
  })
  const { dir } = scratchFolder()
  const get = (name = "model.safetensors", more = {}) =>
    download({
      url: new URL(name, hub.url),
      token: "hf_good",
      fileFor: (digest) => path.join(dir, digest),
      signal: new AbortController().signal,
      ...more,
    })
  return { hub, storage, dir, get, leave: (bytes) => fs.writeFileSync(path.join(dir, SHA256), bytes) }
}
const digestOf = (file) => hash("sha256", fs.readFileSync(file))

test("the token goes to the hub, through its own redirects, and never to the storage host", async () => {
  const { get, storage } = await hubWith(serving(WEIGHTS))
  expect(fs.readFileSync(await get("config.json"), "utf8")).toBe(CONFIG)
  expect(digestOf(await get())).toBe(SHA256)
  expect(storage.calls.map(({ method, authorization }) => [method, authorization])).toEqual([["GET", undefined]])
})

test("a refused token is not tried again, and the error names its variable", async () => {
  const { get, hub } = await hubWith(serving(WEIGHTS))
  await expect(get("config.json", { token: "hf_stale" })).rejects.toThrow(/HTTP 401.*HF_TOKEN/)
  expect(hub.calls).toHaveLength(1)
})

test("a download outlasts a busy host and a broken connection, and goes on from where it stopped", async () => {
  const { get, storage } = await hubWith(inOrder(busy, breakingOff, busy, serving(WEIGHTS)))
  expect(digestOf(await get())).toBe(SHA256)
  expect(storage.calls.at(-1).range).toMatch(/^bytes=[1-9]\d*-$/)
})

test("a host that stays busy is given up on", async () => {
  const { get, storage } = await hubWith(busy)
  await expect(get()).rejects.toThrow("HTTP 503")
  expect(storage.calls).toHaveLength(5)
})

test.each([
  ["a part", WEIGHTS.subarray(0, 1000), serving(WEIGHTS), ["bytes=1000-"]],
  ["the whole", WEIGHTS, serving(WEIGHTS), ["bytes=300000-"]],
  ["a damaged part", Buffer.alloc(1000), serving(WEIGHTS), ["bytes=1000-", undefined]],
  ["a part, at a host without ranges", WEIGHTS.subarray(0, 1000), (_, to) => to.end(WEIGHTS), ["bytes=1000-"]],
])("after an earlier run left %s, the file comes out whole", async (_, left, store, ranges) => {
  const { get, leave, storage } = await hubWith(store)
  leave(left)
  expect(digestOf(await get())).toBe(SHA256)
  expect(storage.calls.map(({ range }) => range)).toEqual(ranges)
})

test("a file that does not match its digest is refused, and not kept", async () => {
  const { get, dir } = await hubWith(serving(WEIGHTS.toReversed()), "<html>Sign in</html>")
  await expect(get()).rejects.toThrow("model.safetensors does not match its digest")
  await expect(get("config.json")).rejects.toThrow("config.json does not match its digest")
  expect(fs.readdirSync(dir)).toEqual([])
})

test("downloads of one file at once all get it whole", async () => {
  const { get } = await hubWith(inOrder(breakingOff, serving(WEIGHTS)))
  expect((await Promise.all([get(), get(), get()])).map(digestOf)).toEqual([SHA256, SHA256, SHA256])
})
