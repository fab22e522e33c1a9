// Compiled against the installed package. Each marked line must be refused, and no other.
import { Effect } from "effect"
import { openVillage } from "village"
import { Village, villageLayer } from "village/effect"
import { z } from "zod"

const parameters = z.object({ count: z.number(), tags: z.string().transform((list) => list.split(",")) })

await using village = await openVillage(".", {
  tools: {
    inferred: { description: "d", parameters, run: ({ count, tags }) => tags.slice(count).join() },
    // @ts-expect-error: count is a number
    misused: { description: "d", parameters, run: ({ count }) => count.toUpperCase() },
    // @ts-expect-error: a JSON Schema says nothing to the compiler
    unchecked: { description: "d", parameters: { type: "object" }, run: ({ count }) => count + 1 },
  },
})

// @ts-expect-error: a tool needs a description
await openVillage(".", { tools: { bare: { parameters, run: () => "" } } })
// @ts-expect-error: the option is timeoutSecs
await village.run("a", { timeout: 5 })
// @ts-expect-error: an approval is a word
await village.run("a", { approve: () => true })
// @ts-expect-error: there is no such event
await village.run("a", { onEvent: ({ event }) => event === "txet" })
// @ts-expect-error: there is no such status
console.log((await village.run("a")).status === "done")

const program = Village.use((open) => open.run("a"))
await Effect.runPromise(Effect.provide(program, villageLayer(".")))
// @ts-expect-error: the layer is missing
await Effect.runPromise(program)
