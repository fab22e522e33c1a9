import { expect, onTestFinished, test } from "vitest"
import { until } from "../support/command.ts"
import { begins, callTool, hang, type Raw } from "../support/replies.ts"
import { callerOf, makeCluster } from "./cluster.ts"
import { psql, startPostgres } from "./postgres.ts"

const append = (content: string) => callTool("file", { op: "append", path: "ledger", content })
const clerk = (script) => ({ servants: { luna: { workDir: "work", script } }, files: { "work/ledger": "" } })

test("another daemon resumes a killed one's request, after its last finished step", async () => {
  const { daemons, chats, read } = await makeCluster(
    2,
    clerk(({ results }) => (results.length === 0 ? append("paid\n") : chats.length === 2 ? hang() : "done")),
  )
  const request = await daemons[0].submit("go")
  await until(() => chats[1])
  const victim = callerOf(chats[0])
  daemons[victim].child.kill("SIGKILL")

  const events = await Array.fromAsync(daemons[1 - victim].events(request), ({ data }) => data)
  expect(events.at(-1)).toMatchObject({ event: "request end", status: "answered" })
  expect(chats.map(callerOf)).toEqual([victim, victim, 1 - victim])
  expect(read("work/ledger")).toBe("paid\n")
})

test("an answer that is resumed is streamed anew, by a daemon that saw it begin and by one that has started since", async () => {
  const [begun, resumed] = [Promise.withResolvers<Raw>(), Promise.withResolvers<string>()]
  const script = () => (chats.length === 1 ? begun.promise : resumed.promise)
  const { daemons, chats, join } = await makeCluster(2, { servants: { luna: { script } } })
  const request = await daemons[0].submit("go", { stream: true, attended: true })
  await until(() => chats[0])
  const victim = callerOf(chats[0])
  const witness = daemons[1 - victim].events(request)
  begun.resolve(begins("Lost"))
  while ((await witness.next()).value.data.text !== "Lost");
  const newcomer = await join()
  daemons[victim].child.kill("SIGKILL")
  await until(() => chats[1])
  const late = newcomer.events(request)
  await late.next()
  resumed.resolve("Again")

  const textOf = async (reader) => (await Array.fromAsync(reader, ({ data }) => data)).filter(({ text }) => text)
  expect(await textOf(witness)).toMatchObject([{ text: "Again", anew: true }])
  expect(await textOf(late)).toMatchObject([{ text: "Again" }])
})

test("a daemon that was paused past its lease writes nothing and starts no tool, and then serves again", async () => {
  const late = Promise.withResolvers()
  const { daemons, chats, read, rows, balanced } = await makeCluster(
    2,
    clerk(({ results }) => (chats.length === 1 ? late.promise : (results[0] ?? append("successor\n")))),
  )
  const request = await daemons[0].submit("go")
  await until(() => chats[0])
  const victim = callerOf(chats[0])
  daemons[victim].child.kill("SIGSTOP")
  late.resolve(append("deposed\n"))
  const result = await daemons[1 - victim].ended(request)
  const store = () => ["steps", "events", "exchanges"].map((table) => rows(`SELECT * FROM ${table} ORDER BY seq`))
  const before = store()

  daemons[victim].child.kill("SIGCONT")
  await balanced(2)
  expect(await daemons[victim].ended(request)).toEqual(result)
  expect(store()).toEqual(before)
  expect(read("work/ledger")).toBe("successor\n")
  await until(async () => {
    await daemons[victim].ask("again")
    return callerOf(chats.at(-1)) === victim
  })
})

test("while the database is away new requests get 503, and what was acknowledged ends once it returns", async () => {
  const server = await startPostgres()
  onTestFinished(server.remove)
  const gate = Promise.withResolvers<string>()
  const { daemons, chats } = await makeCluster(2, { servants: { luna: { script: () => gate.promise } } }, server.url)
  const waiting = daemons.map((daemon) => daemon.ask("go"))
  await until(() => chats[1])

  await server.crash()
  gate.resolve("done")
  for (const daemon of daemons) {
    const { status, body } = await daemon.call("/v1/requests", { message: "go" })
    expect([status, body.error.code]).toEqual([503, "journal_unavailable"])
    await until(() => daemon.output.stderr.includes("cannot be used"))
  }
  await server.start()
  for (const result of await Promise.all(waiting)) expect(result).toMatchObject({ status: "answered", answer: "done" })
  expect((await daemons[0].ask("go")).status).toBe("answered")
})

test("a daemon that is told to stop takes no new work, and finishes what it has", async () => {
  const gate = Promise.withResolvers<string>()
  const { daemons, chats, join, balanced, rows } = await makeCluster(0, {
    servants: { luna: { script: () => gate.promise } },
  })
  await join("--grace", "600")
  await join("--grace", "600")
  await balanced(2)
  const request = await daemons[0].submit("go")
  await until(() => chats[0])
  const [leaving, staying] = callerOf(chats[0]) === 0 ? daemons : daemons.toReversed()
  leaving.child.kill("SIGTERM")
  await until(() => rows("SELECT 1 FROM cluster_runners WHERE NOT healthy").length > 0)

  gate.resolve("done")
  expect((await leaving.done).code).toBe(0)
  expect((await staying.ended(request)).answer).toBe("done")
  expect(chats).toHaveLength(1)
})

test("a request whose message was read by nobody who will run it still runs", async () => {
  const { daemons, chats, join, rows, database } = await makeCluster(0, {
    servants: { luna: { script: () => "done" } },
  })
  await join()
  await daemons[0].ask("first")
  psql(
    database,
    `CREATE FUNCTION hide() RETURNS TRIGGER LANGUAGE plpgsql AS 'BEGIN NEW.last_read = now(); RETURN NEW; END';
     CREATE TRIGGER hide BEFORE INSERT ON cluster_messages FOR EACH ROW EXECUTE FUNCTION hide()`,
  )
  expect((await daemons[0].ended(await daemons[0].submit("go"))).answer).toBe("done")
  expect(chats).toHaveLength(2)
  expect(rows("SELECT id::text FROM cluster_messages")).toHaveLength(2)
})

test("a request that waits for approval outlasts its daemon, and so does the work that the answer sets going", async () => {
  const plan = callTool("plan", { tasks: [{ to: "zari", message: "look" }] })
  const { daemons, chats, chatsOf, rows } = await makeCluster(3, {
    servants: {
      luna: { planReview: true, connectedAgents: ["zari", "mo"], script: ({ results }) => results[0] ?? plan },
      zari: { script: () => (chatsOf("zari").length === 1 ? hang() : "looked") },
      mo: {},
    },
  })
  const request = await daemons[0]!.submit("go", { attended: true })
  await until(() => rows("SELECT id FROM requests WHERE wakes IS NOT NULL").length === 1)
  const first = callerOf(chats[0]!)
  daemons[first]!.child.kill("SIGKILL")

  const other = daemons[(first + 1) % 3]!
  const [{ id }] = (await other.call("/v1/approvals")).body
  await other.call(`/v1/approvals/${id}`, { answer: "once" })
  const second = callerOf(await until(() => chatsOf("zari")[0]))
  daemons[second]!.child.kill("SIGKILL")
  expect((await daemons[3 - first - second]!.ended(request)).answer).toContain("looked")
  expect(chatsOf("luna")).toHaveLength(2)
})
