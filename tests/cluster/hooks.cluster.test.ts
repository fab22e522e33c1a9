import { expect, test } from "vitest"
import { until } from "../support/command.ts"
import { startTraffic } from "../support/hook-traffic.ts"
import { makeCluster } from "./cluster.ts"

test("a delivery to every daemon at once is one request, with one `onResult` and one notice", async () => {
  const traffic = await startTraffic(() => {})
  const cluster = await makeCluster(3, traffic.spec)
  await traffic.sendMore(cluster.daemons, 30)
  await traffic.expectAllDone(cluster.daemons[0])
  const reported = () => (cluster.exists("results") && cluster.read("results").match(/"request":"\w+"/g)) || []
  await until(() => reported().length >= 10)
  await until(async () => (await cluster.cli("doctor")).stdout.includes("all have arrived"))

  expect([cluster.chats.length, reported().length, new Set(reported()).size]).toEqual([20, 10, 10])
  expect(cluster.rows("SELECT sum(attempts) FROM village.notices")).toEqual([{ sum: traffic.notices.length }])
})

test("when daemons are killed, every acknowledged hook runs once and every notice arrives", async () => {
  let onActivity = () => {}
  const traffic = await startTraffic(() => onActivity())
  const { daemons } = await makeCluster(3, traffic.spec)
  for (const [victim, activity] of [4, 20].entries()) {
    let left = activity
    onActivity = () => --left === 0 && daemons[victim].child.kill("SIGKILL")
    await Promise.all([traffic.sendMore([daemons[victim]], 30), daemons[victim].done])
  }
  await traffic.expectAllDone(daemons[2])
})
