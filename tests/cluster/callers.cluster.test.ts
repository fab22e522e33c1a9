import { expect, test } from "vitest"
import { TOKENS, withCallers } from "../support/callers.ts"
import { hang } from "../support/replies.ts"
import { makeCluster } from "./cluster.ts"

test("a caller's dailyTokenBudget is for all daemons together", async () => {
  const servants = { luna: { script: () => ({ text: "Done", usage: { input: 100, output: 5000 } }) } }
  const { daemons } = await makeCluster(3, withCallers({ servants }, { dailyTokenBudget: 20_500 }))
  const shops = daemons.map((daemon) => daemon.as(TOKENS.shop))

  const send = (at: number) => shops[at % shops.length].call("/v1/requests", { message: "Hi", wait: true })
  expect((await send(0)).body.status).toBe("answered")
  for (let at = 1; at <= 6; at++) expect((await send(at)).body.status).toBe("budget_exhausted")
})

test("a burst at three daemons gets exactly a caller's maxRequests in", async () => {
  const { daemons } = await makeCluster(3, withCallers({ servants: { luna: { script: hang } } }, { maxRequests: 4 }))
  const shops = daemons.map((daemon) => daemon.as(TOKENS.shop))
  const burst = await Promise.all(
    Array.from({ length: 30 }, (_, at) => shops[at % shops.length].call("/v1/requests", { message: "Hi" })),
  )
  expect(burst.map(({ status }) => status).sort((a, b) => a - b)).toEqual([
    ...Array(4).fill(202),
    ...Array(26).fill(429),
  ])

  const { request } = burst.find(({ status }) => status === 202).body
  expect((await daemons[1].as(TOKENS.blog).call(`/v1/requests/${request}/cancel`, {})).status).toBe(404)
  expect((await shops[1].call(`/v1/requests/${request}/cancel`, {})).body.status).toBe("cancelled")
  expect((await shops[2].call("/v1/requests", { message: "Hi" })).status).toBe(202)
})
