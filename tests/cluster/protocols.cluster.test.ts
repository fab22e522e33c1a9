import type { Task } from "@a2a-js/sdk"
import OpenAI from "openai"
import { expect, test } from "vitest"
import { a2aClient, readStream, saying, summaryOf } from "../support/a2a.ts"
import { TOKEN } from "../support/daemon.ts"
import { echo } from "../support/echo.ts"
import { hang, passOn } from "../support/replies.ts"
import { makeCluster } from "./cluster.ts"

const spec = {
  servants: {
    luna: { script: echo },
    asker: { enabledTools: ["ask_user"], script: passOn("ask_user", { question: "Which town?" }) },
    stuck: { script: hang },
  },
}

test("a response is followed, branched from and answered at any daemon", async () => {
  const { daemons, chats } = await makeCluster(2, spec)
  const clients = daemons.map(({ url }) => new OpenAI({ baseURL: `${url}/v1`, apiKey: TOKEN }).responses)
  const say = (at: number, model: string, input: string, previous?: { id: string }) =>
    clients[at].stream({ model, input, previous_response_id: previous?.id }).finalResponse()
  const first = await say(0, "luna", "one")
  const both = await Promise.all(["left", "right"].map((word, at) => say(at, "luna", word, first)))
  expect(both.map(({ output_text }) => output_text)).toEqual(["Re: left", "Re: right"])
  await say(0, "luna", "last", both[1])
  const shown = JSON.stringify(chats.at(-1)!.body.messages)
  expect(shown).toMatch(/Re: one.*Re: right.*last/)
  expect(shown).not.toContain("left")

  const answer = await say(1, "asker", "Lyon", await say(0, "asker", "A car"))
  expect([answer.output_text, (await clients[0].retrieve(answer.id)).output_text]).toEqual(["Lyon", "Lyon"])
})

test("a task is streamed, answered, followed and cancelled at any daemon", async () => {
  const { daemons } = await makeCluster(2, spec)
  const [here, there] = await Promise.all(daemons.map((daemon) => a2aClient(daemon)))
  for (const client of [here, there])
    expect((await readStream(client.sendMessageStream(saying("one", { contextId: "room" })))).answer).toBe("Re: one")

  const { id: taskId, states } = await readStream(
    here.sendMessageStream(saying("A car", { metadata: { to: "asker" } })),
  )
  expect(states.at(-1)).toBe("INPUT_REQUIRED: Which town?")
  expect(await readStream(there.sendMessageStream(saying("Lyon", { taskId })))).toMatchObject({ answer: "Lyon" })

  const { id } = (await here.sendMessage(
    saying("go", { metadata: { to: "stuck" } }, { returnImmediately: true }),
  )) as Task
  const stream = here.resubscribeTask({ id, tenant: "" })
  await stream.next()
  expect(summaryOf(await there.cancelTask({ id, tenant: "", metadata: undefined }))).toMatch(/^CANCELED/)
  expect((await readStream(stream)).states.at(-1)).toMatch(/^CANCELED/)
})
