import { expect, test } from "vitest"
import { until } from "./support/command.ts"
import { respond } from "./support/replies.ts"
import { makeVillage } from "./support/village.ts"

test("each line is a request in one conversation, until /new or /exit", async () => {
  const village = await makeVillage({ servants: { luna: {}, ix: {} } })
  const input = "Kyoto\r\n\r\nWhen?\n/new\nWhen?\n/to ix\nHi\n/exit\nUnsent\n"
  const { code, stdout } = await village.start(["chat"], { input }).done
  expect([code, stdout]).toEqual([0, `${"luna answers\n".repeat(3)}ix answers\n`])
  expect(village.chats.map(({ body }) => JSON.stringify(body).includes("Kyoto"))).toEqual([true, true, false, false])
})

test("--conversation joins one that run began", async () => {
  const village = await makeVillage()
  await village.cli("run", "--conversation", "trip", "Kyoto")
  await village.start(["chat", "--conversation", "trip"], { input: "When?" }).done
  expect(JSON.stringify(village.chats[1]?.body)).toContain("Kyoto")
})

test("a failed request does not end the chat, but shows in its exit code", async () => {
  const script = ({ message }: { message: string }) => (message.includes("Break") ? respond(400) : "fine")
  const village = await makeVillage({ servants: { luna: { script } } })
  expect(await village.start(["chat"], { input: "Break\nAgain\n" }).done).toMatchObject({ code: 1, stdout: "fine\n" })
})

test("an edit applies to the next line, and a broken one is reported and logged while the chat goes on", async () => {
  const village = await makeVillage()
  const { child, output, done } = village.start(["chat"], { input: null })
  child.stdin.write("One\n")
  await until(() => output.stdout)
  village.write("Ordinance.md", "Answer in verse.")
  village.write("world.json", "{")
  child.stdin.end("Two\n")
  expect(await done).toMatchObject({ code: 0, stderr: expect.stringContaining("world.json is broken") })
  expect(village.chats.map(({ system }) => system.includes("in verse"))).toEqual([false, true])
  expect((await village.cli("logs", "--event", "reload refused")).stdout).toContain("file=world.json problems=1")
})
