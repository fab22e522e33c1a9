import { execFileSync } from "node:child_process"
import { expect, test } from "vitest"
import { until } from "../support/command.ts"
import { callTool, hang, type Script } from "../support/replies.ts"
import { makeCluster } from "./cluster.ts"
import { program } from "./postgres.ts"

const script: Script = ({ message, results }) => {
  if (message.includes("hang")) return hang()
  return message.includes("keep") && results.length === 0 ? callTool("remember", { text: "ANNMARK" }) : "Done."
}

test("every daemon shows a customer their memories, gives a name to one customer, and forgets them for all", async () => {
  const { chats, database, daemons } = await makeCluster(3, {
    servants: { luna: { script, enabledTools: ["remember"] } },
  })
  const ann = { customer: "ANNMARK-id", conversation: "room" }
  await daemons[0].ask("keep", ann)
  for (const daemon of daemons) {
    await daemon.ask("hello", { customer: ann.customer })
    expect(chats.at(-1).system).toContain("- ANNMARK")
    await daemon.ask("hello", { customer: "bob" })
    expect(chats.at(-1).system).not.toContain("ANNMARK")
  }
  const rush = await Promise.all(
    daemons.map((daemon, at) => daemon.ask("hi", { customer: `c${at}`, conversation: "x" })),
  )
  expect(new Set(rush.map(({ conversation }) => conversation)).size).toBe(3)

  await daemons[1].submit("hang ANNMARK", ann)
  await until(() => chats.at(-1).message.includes("hang"))
  const response = await daemons[2].fetch(`/v1/customers/${ann.customer}`, undefined, { method: "DELETE" })
  expect(await response.json()).toMatchObject({ requests: 5, memories: 1 })
  expect(execFileSync(program("pg_dump"), [database], { encoding: "utf8" })).not.toContain("ANNMARK")
})
