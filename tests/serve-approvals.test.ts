import { expect, test } from "vitest"
import { until } from "./support/command.ts"
import { serve, type TestDaemon } from "./support/daemon.ts"
import { passOn } from "./support/replies.ts"
import { makeVillage } from "./support/village.ts"

/** Luna asks Ix, whose plan needs a person's approval. */
const reviewed = () =>
  makeVillage({
    servants: {
      luna: { connectedAgents: ["ix"], script: passOn("ask_ix", { message: "go" }) },
      ix: {
        planReview: true,
        connectedAgents: ["zari", "mo"],
        script: passOn("plan", { tasks: ["zari", "mo"].map((to) => ({ to, message: "look" })) }),
      },
      zari: {},
      mo: {},
    },
  })

const approvals = async (daemon: TestDaemon) => (await daemon.call("/v1/approvals")).body
const answer = (daemon: TestDaemon, id: string, given: string) => daemon.call(`/v1/approvals/${id}`, { answer: given })

async function question(daemon: TestDaemon, request: string) {
  for await (const { data } of daemon.events(request)) if (data.event === "approval waiting") return data.id
}

test("an unattended request is refused at once, and the refusal can be settled for next time", async () => {
  const daemon = await serve(await reviewed())
  const { answer: refused, request } = await daemon.ask("hi")
  expect(refused).toContain("nobody is here")
  const [pending] = await approvals(daemon)
  expect(pending).toMatchObject({ status: "pending", kind: "plan", agent: "ix", request })
  expect((await answer(daemon, pending.id, "once")).status).toBe(200)
  expect((await daemon.ask("hi")).answer).toContain("zari answers")
})

test("an attended request waits, and any daemon can answer it, once", async () => {
  const village = await reviewed()
  const [one, other] = await Promise.all([serve(village), serve(village)])
  for (const [given, outcome] of [
    ["no", "did not approve"],
    ["once", "zari answers"],
    ["always", "zari answers"],
  ] as const) {
    const request = await one.submit("hi", { attended: true })
    const id = await question(other, request)
    expect((await other.call(`/v1/approvals?request=${request}`)).body).toMatchObject([{ id, status: "waiting" }])
    expect((await answer(other, id, "maybe")).body.error.param).toBe("answer")
    expect([(await answer(other, id, given)).status, (await answer(one, id, "once")).status]).toEqual([200, 404])
    expect((await one.ended(request)).answer).toContain(outcome)
  }
  expect(await approvals(one)).toMatchObject([{ status: "always" }])
})

test("a question is asked again after a restart, and goes when its request is cancelled", async () => {
  const village = await reviewed()
  const first = await serve(village, ["--grace", "0"])
  const request = await first.submit("hi", { attended: true })
  const id = await question(first, request)
  first.child.kill("SIGTERM")
  await first.done

  const second = await serve(village)
  await until(async () => (await approvals(second))[0]?.id === id)
  await second.call(`/v1/requests/${request}/cancel`, {})
  expect(await approvals(second)).toEqual([])
  expect(village.chatsOf("zari")).toEqual([])
})
