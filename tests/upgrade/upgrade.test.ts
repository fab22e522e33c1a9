// Journals that the released Village really left, opened by today's.
import { spawn } from "node:child_process"
import { expect, onTestFinished, test } from "vitest"
import { holdOwnership } from "../../packages/store/src/sqlite/owner-lock.ts"
import { program } from "../cluster/postgres.ts"
import { until, watch } from "../support/command.ts"
import { serve } from "../support/daemon.ts"
import { DESK } from "../support/desk.ts"
import { journalOf } from "../support/journal.ts"
import { makeVillage, type TestVillage } from "../support/village.ts"
import { recordedVillage, select, withoutEarlierCalls } from "./recorded.ts"
import { goOn, look } from "./scenario.ts"

const versionOf = (village: TestVillage): number =>
  select(
    village,
    village.env.VILLAGE_DATABASE_URL
      ? "SELECT version FROM format"
      : "SELECT user_version AS version FROM pragma_user_version",
  )[0].version

test("every command shows what the released one showed", async () => {
  const { village, requests, shown } = await recordedVillage()
  expect(await look(village, requests)).toEqual(shown)
  expect([village.chats, village.decisions]).toEqual([[], []])
})

test("killed requests and conversations go on as with the released Village, and no step is repeated", async () => {
  const { village, requests, done } = await recordedVillage()
  expect(withoutEarlierCalls(await goOn(village, requests))).toEqual(withoutEarlierCalls(done))
  expect(village.read("work/effects")).toBe("")
})

test("a judge that had ruled before the upgrade is not said to be deciding once its request is resumed", async () => {
  const { village, requests } = await recordedVillage()
  await village.cli("resume", requests.inFanOut)
  const events = await Array.fromAsync((await serve(village)).events(requests.inFanOut), ({ data }) => data.event)
  expect(events.filter((event) => event.startsWith("judge"))).toEqual(["judge fanout", "judge"])
})

test("what was spent today still counts", async () => {
  const { village } = await recordedVillage()
  const day = new Date().toISOString().slice(0, 10)
  journalOf.execute(village, `UPDATE daily_spend SET day = '${day}', tokens = 999999 WHERE day NOT LIKE '%reserved'`)
  expect((await village.cli("run", "--json", "hello")).json.status).toBe("budget_exhausted")
})

test("an upgraded text stays for as long as a fork has it, and goes with the fork", async () => {
  const { village, shown } = await recordedVillage()
  const holding = () => select(village, "SELECT digest FROM texts WHERE json LIKE '%A long message%'")
  await village.cli("conversation", "rm", "room")
  expect((await village.cli("conversation", "export", "fork")).json).toEqual(shown["conversation export fork"])
  expect(holding()).not.toEqual([])
  await village.cli("conversation", "rm", "fork")
  expect(holding()).toEqual([])
})

test("an upgraded journal has the same tables, indexes and triggers as a new one", async () => {
  const [{ village }, fresh] = [await recordedVillage(), await makeVillage()]
  const sql = village.env.VILLAGE_DATABASE_URL
    ? `SELECT table_name || ' ' || ordinal_position || ' ' || column_name || ' ' || data_type || ' ' || is_nullable AS part
       FROM information_schema.columns WHERE table_schema = 'village' AND table_name NOT LIKE 'cluster%'
       UNION ALL SELECT regexp_replace(indexdef, 'pkey\\d', 'pkey') FROM pg_indexes
       WHERE schemaname = 'village' AND tablename NOT LIKE 'cluster%'
       UNION ALL SELECT pg_get_triggerdef(oid) FROM pg_trigger`
    : "SELECT coalesce(sql, name) AS part FROM sqlite_schema"
  const schemaOf = async (each) => {
    await each.cli("conversation", "list")
    return select(each, sql)
      .map(({ part }) => part.replaceAll(/\s/g, ""))
      .toSorted()
  }
  expect(await schemaOf(village)).toEqual(await schemaOf(fresh))
})

/** Adds copies of a request, with its steps and events. */
function multiply(village: TestVillage, request: string, count: number): void {
  const copies = `WITH RECURSIVE copies (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM copies WHERE i < ${count})`
  journalOf.execute(
    village,
    `${copies} INSERT INTO requests (id, conversation, created, origin, owner, workspace, result, submission)
     SELECT id || i, id || i, created, origin, owner, workspace, result, submission FROM requests, copies WHERE id = '${request}';
     ${copies} INSERT INTO entries SELECT request || i, seq, step, kind, value FROM entries, copies WHERE request = '${request}'`,
  )
}

test("an upgrade that is killed halfway changes nothing, and of several that follow at once, one does the work", async () => {
  const { village, requests, shown } = await recordedVillage()
  multiply(village, requests.routed, 4000)
  const killed = village.start(["conversation", "list"])
  await until(() => killed.output.stderr.includes("Upgrading the journal: 10%"))
  killed.child.kill("SIGKILL")
  await killed.done
  expect(versionOf(village)).toBe(1)

  const all = await Promise.all([1, 2, 3].map(() => village.cli("conversation", "export", "room")))
  for (const { json } of all) expect(json).toEqual(shown["conversation export room"])
  expect(all.filter(({ stderr }) => stderr.includes("Upgrading the journal: 100%"))).toHaveLength(1)
  expect(select(village, "SELECT count(DISTINCT request) AS count FROM steps")).toEqual(
    select(village, "SELECT count(*) AS count FROM requests"),
  )
})

/** Takes the lock by which any Village shows that it has the journal open, and gives the way to drop it. */
async function bePresent({ dir, env }: TestVillage): Promise<() => unknown> {
  if (!env.VILLAGE_DATABASE_URL) {
    const { release } = holdOwnership(`${dir}/.village`)
    onTestFinished(release)
    return release
  }
  const session = watch(
    spawn(program("psql"), ["-X", env.VILLAGE_DATABASE_URL], { env: { ...process.env, PGAPPNAME: "village" } }),
    null,
  )
  session.child.stdin.write("SELECT pg_advisory_lock_shared(1);\n")
  await until(() => session.output.stdout)
  return () => {
    session.child.stdin.end("SELECT pg_advisory_unlock_all();\n")
    return session.done
  }
}

test("nothing is upgraded while an older Village has the journal open", async () => {
  const { village } = await recordedVillage()
  const leave = await bePresent(village)
  const refused = await village.cli("conversation", "list")
  expect(refused.stderr).toMatch(/older Village is still using it\. Stop that process/)
  expect([refused.code, versionOf(village)]).toEqual([2, 1])
  await leave()
  expect([(await village.cli("conversation", "list")).code, versionOf(village)]).toEqual([0, 2])
})

test("an upgraded conversation has its threads, and so has its fork", async () => {
  const { village } = await recordedVillage()
  village.write("judges/desk/judge.toml", `context = 1\n${DESK.replace('to = ["ix"]', 'do = "stay"')}`)
  for (const conversation of ["room", "fork"]) {
    await village.cli("run", "--conversation", conversation, "--to", "ix", "hello")
    const seen = JSON.stringify(village.chats.at(-1)!.body.messages)
    expect(seen).toMatch(/noted.*Earlier answer: by Luna.*transferred.*Earlier answer: by Zari.*hello/)
    expect(seen.includes("from the user]\\nfanned")).toBe(conversation === "room")
  }
  const stayedWith = async (conversation) =>
    (await village.cli("run", "--json", "--conversation", conversation, "--to", "desk", "yes")).json.routes[0].to
  expect([await stayedWith("fork"), await stayedWith("room")]).toEqual([["ix"], ["ix", "zari"]])
  const { state } = village.decisions.findLast(({ questions }) => questions.topic)!
  expect(state.earlier).toMatchObject([{ message: "fanned", to: ["ix", "zari"] }])
})
