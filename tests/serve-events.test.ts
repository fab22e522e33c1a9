import { expect, test } from "vitest"
import { serve } from "./support/daemon.ts"
import { desk } from "./support/desk.ts"
import { callTool, type Script } from "./support/replies.ts"
import { makeVillage } from "./support/village.ts"

test("the stream has the whole tree's events, and resumes exactly after any of them", async () => {
  const village = await makeVillage(desk())
  const daemon = await serve(village)
  const request = await daemon.submit("help")
  const all = await Array.fromAsync(daemon.events(request))
  expect(all.map(({ data }) => data.event)).toEqual(expect.arrayContaining(["request start", "judge", "reply"]))
  expect(all.at(-1)?.data).toMatchObject({ event: "request end", status: "answered", request })
  for (const [at, { id }] of all.entries())
    expect(await Array.fromAsync(daemon.events(request, { "last-event-id": id! }))).toEqual(all.slice(at + 1))
  const { status, body } = await daemon.call(`/v1/requests/${request}/events`, undefined, { "last-event-id": "x" })
  expect([status, body.error.param]).toEqual([400, "last-event-id"])
})

test("a request with many pages of events loses none", async () => {
  const script: Script = ({ results }) => (results.length < 300 ? callTool("none", { n: results.length }) : "done")
  const daemon = await serve(
    await makeVillage({ servants: { luna: { script, maxToolIterations: 400 } }, world: { tokenBudget: 1e9 } }),
  )
  const { request } = await daemon.ask("go")
  const all = await Array.fromAsync(daemon.events(request))
  expect(all.filter(({ data }) => data.event === "tool")).toHaveLength(300)
  expect(all.at(-1)?.data.event).toBe("request end")
})

test("events arrive as they happen, from the daemon that runs the request and from another", async () => {
  const reply = Promise.withResolvers<string>()
  const village = await makeVillage({ servants: { luna: { script: () => reply.promise } } })
  const daemons = await Promise.all([serve(village), serve(village)])
  const request = await daemons[0].submit("hi")
  const streams = daemons.map((daemon) => daemon.events(request))
  for (const stream of streams) expect((await stream.next()).value.data.event).toBe("request start")
  reply.resolve("done")
  const [own, other] = await Promise.all(streams.map((stream) => Array.fromAsync(stream)))
  expect(own?.at(-1)?.data.event).toBe("request end")
  expect(other).toEqual(own)
})

test("a request that asks for it has its text streamed, in its place among the events", async () => {
  const connected = Promise.withResolvers<void>()
  const script: Script = () => connected.promise.then(() => ({ text: ["one\n\ndata: ", "two"] }))
  const daemon = await serve(await makeVillage({ servants: { luna: { script } } }))
  const request = await daemon.submit("hi", { stream: true })
  const stream = daemon.events(request)
  await stream.next()
  connected.resolve()
  const seen = (await Array.fromAsync(stream)).map(({ data }) => data.text ?? data.event)
  expect(seen.slice(0, 4)).toEqual(["turn start", "one\n\ndata: ", "two", "model"])
  expect((await Array.fromAsync(daemon.events(request))).filter(({ data }) => data.text)).toEqual([])
})
