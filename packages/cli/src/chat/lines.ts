// What the person says next: typed at a prompt, or a line of a pipe.
import { createInterface } from "node:readline"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as Latch from "effect/Latch"
import type * as Scope from "effect/Scope"
import { render, styled } from "../terminal/output.ts"

/** Gives undefined at the end of the input. */
export type NextMessage = Effect.Effect<string | undefined>

export const pipedLines: Effect.Effect<NextMessage, never, Scope.Scope> = Effect.acquireRelease(
  Effect.sync(() => createInterface({ input: process.stdin, crlfDelay: Infinity })),
  (reader) => Effect.sync(() => reader.close()),
).pipe(
  Effect.map((reader) => {
    const lines = reader[Symbol.asyncIterator]()
    return Effect.promise(async () => (await lines.next()).value as string | undefined)
  }),
)

/** Holds the terminal only while it asks, so that progress and approvals can have it during a request. */
export function typedLines(): NextMessage {
  let history: Array<string> = []
  return Effect.callback((resume) => {
    const prompt = render(process.stderr, [styled("cyan", "> ")])
    const reader = createInterface({ input: process.stdin, output: process.stderr, prompt, history })
    const lines: Array<string> = []
    let next: NextMessage = Effect.undefined

    reader.on("history", (latest) => (history = latest))
    reader.on("close", () => resume(next))
    reader.on("SIGINT", () => {
      // Ctrl-C drops what has been typed, and leaves only from an empty prompt.
      next = reader.line || lines.length ? Effect.succeed("") : Effect.interrupt
      process.stderr.write("\n")
      reader.close()
    })
    reader.on("line", (line) => {
      lines.push(line.replace(/\\$/, ""))
      const continued = line.endsWith("\\")
      const count = lines.length
      // The lines of a paste arrive together, and are one message.
      setImmediate(() => {
        if (continued || reader.line || lines.length > count) return
        next = Effect.succeed(lines.join("\n"))
        reader.close()
      })
    })
    reader.prompt()
    return Effect.sync(() => reader.close())
  })
}

/** Returns once a line has been entered, and leaves that line to be read. */
const lineEntered = Effect.callback<void>((resume) => {
  const entered = (): void => resume(Effect.void)
  process.stdin.once("readable", entered)
  return Effect.sync(() => process.stdin.off("readable", entered))
})

/** Waits for a request to end or, once its answer is out and only its review goes on, for the person's next line. */
export const untilNextLine = Effect.fnUntraced(function* (
  request: (onAnswer: () => void) => Effect.Effect<unknown>,
): Effect.fn.Return<void, never, Scope.Scope> {
  const answered = Latch.makeUnsafe()
  const running = yield* Effect.forkScoped(request(() => answered.openUnsafe()))
  yield* Effect.raceFirst(Fiber.join(running), Effect.andThen(answered.await, lineEntered))
})
