import { spawn } from "node:child_process"
import fs from "node:fs"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import { afterEach, expect, test, vi } from "vitest"
import { newMarker, processesWith } from "../../../../tests/support/processes.ts"
import { servantContext } from "../../../../tests/support/servant-context.ts"
import { runProgram } from "./run-program.ts"

afterEach(() => vi.unstubAllEnvs())

const open = { workDir: "work", sandbox: false }
const run = (context, command) => Effect.runPromise(runProgram(context, command))
const failure = (context, command) => Effect.runPromise(Effect.flip(runProgram(context, command)))

test("a command gives its exit code and both streams, and no shell reads its arguments", async () => {
  const { context } = servantContext(open)
  const argv = ["sh", "-c", 'cat; echo "$0" >&2; exit 3', "$(id); *"]
  expect(await run(context, { argv, input: "こんにちは" })).toEqual({
    exitCode: 3,
    stdout: "こんにちは",
    stderr: "$(id); *\n",
    truncated: false,
    stderrTruncated: false,
  })
})

test("long output keeps its start and its end, and says how much is missing", async () => {
  const { context } = servantContext(open)
  const { stdout, truncated } = await run(context, { argv: ["seq", "100000"], maxBytes: 14 })
  expect([stdout, truncated]).toEqual(["1\n2\n3\n4\n[588881 bytes left out]\n100000\n", true])
})

test("a program gets none of our variables but those that its servant lists", async () => {
  vi.stubEnv("OPENAI_API_KEY", "sk-made-up")
  vi.stubEnv("NEEDED", "yes")
  const { stdout } = await run(servantContext({ ...open, env: ["NEEDED", "UNSET"] }).context, { argv: ["env"] })
  expect(stdout).toContain("NEEDED=yes")
  expect(stdout).not.toMatch(/sk-made-up|UNSET/)
})

test("a command that passes its timeout is ended", async () => {
  const finished = await run(servantContext(open).context, { argv: ["sleep", "600"], timeoutSecs: 0.05 })
  expect(finished.exitCode).toBeUndefined()
})

test("a missing program and an impossible argument are failures that say so", async () => {
  const { context } = servantContext(open)
  expect((await failure(context, { argv: ["no-such-program"] })).message).toContain("`no-such-program` was not found")
  expect((await failure(context, { argv: ["echo", "a\0b"] })).message).toContain("could not be started")
})

test("with no sandbox installed, nothing runs and the refusal gives the install step", async () => {
  const { context, exists, root } = servantContext({ workDir: "work" })
  vi.stubEnv("PATH", root)
  const platform = vi.spyOn(process, "platform", "get").mockReturnValue("linux")
  const { message } = await failure(context, { argv: ["/bin/sh", "-c", ": > ran"] }).finally(() =>
    platform.mockRestore(),
  )
  expect(message).toMatch(/apt install bubblewrap.*"sandbox": false/)
  expect(exists("work/ran")).toBe(false)
})

test.each(["setting up uid map: Permission denied", "loopback: Failed RTM_NEWADDR: Operation not permitted"])(
  "when AppArmor makes bubblewrap say `%s`, the refusal says how to allow it, and not how to go without",
  async (said) => {
    const { context, at } = servantContext(
      { workDir: "work" },
      { "bin/bwrap": `#!/bin/sh\necho "bwrap: ${said}" >&2; exit 1` },
    )
    fs.chmodSync(at("bin/bwrap"), 0o755)
    vi.stubEnv("PATH", at("bin"))
    const platform = vi.spyOn(process, "platform", "get").mockReturnValue("linux")
    const { message } = await failure(context, { argv: ["true"] }).finally(() => platform.mockRestore())
    expect(message).toMatch(/AppArmor.*sudo apparmor_parser -r \/etc\/apparmor.d\/bwrap-userns-restrict$/)
    expect(message).not.toContain("false")
  },
)

const family = (marker) => ["sh", "-c", `sh -c 'sleep 600; :' ${marker} & sleep 600; :`, marker]

test("interruption ends the whole process tree", async () => {
  const marker = newMarker()
  const fiber = Effect.runFork(runProgram(servantContext(open).context, { argv: family(marker) }))
  await expect.poll(() => processesWith(marker).length, { timeout: 30_000 }).toBeGreaterThan(1)
  await Effect.runPromise(Fiber.interrupt(fiber))
  expect(processesWith(marker)).toEqual([])
})

test("a command's tree ends when we are killed", async () => {
  const marker = newMarker()
  const script = `
    import { runPromise } from "effect/Effect"
    import { runProgram } from "./run-program.ts"
    await runPromise(runProgram(...JSON.parse(process.env.CALL)))`
  const env = { ...process.env, CALL: JSON.stringify([servantContext(open).context, { argv: family(marker) }]) }
  const parent = spawn(process.execPath, ["--input-type=module", "-e", script], { cwd: import.meta.dirname, env })
  await expect.poll(() => processesWith(marker).length, { timeout: 60_000 }).toBeGreaterThan(1)
  parent.kill("SIGKILL")
  await expect.poll(() => processesWith(marker), { timeout: 30_000 }).toEqual([])
})
