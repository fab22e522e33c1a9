import * as fc from "fast-check"
import { expect, test } from "vitest"
import { hostedModel } from "../../../../tests/support/chat-host.ts"
import { respond } from "../../../../tests/support/replies.ts"
import { growingBodies } from "./growing-body.ts"

test("a body is the same whether its messages were added to, sent again, changed or cut back since the last one", async () => {
  const text = fc.string({ unit: "grapheme", minLength: 1 })
  const round = fc.record({ add: fc.array(text, { maxLength: 3 }), change: fc.option(fc.nat()), rest: text })
  await fc.assert(
    fc.asyncProperty(fc.array(round), async (rounds) => {
      const body = growingBodies({
        field: "messages",
        entriesOf: (all) => all,
        encode: (message) => JSON.stringify(message.text),
      })
      let messages = [{ text: "first" }]
      for (const { add, change, rest } of rounds) {
        messages = [...messages, ...add.map((added) => ({ text: added }))]
        if (change !== null && change % 3 === 0) messages[change % messages.length] = { text: "cut" }
        if (change !== null && change % 3 === 1) messages = messages.slice(0, 1 + (change % messages.length))
        const sent = JSON.parse(new TextDecoder().decode(body(messages, JSON.stringify({ rest }))))
        expect(sent).toEqual({ messages: messages.map((message) => message.text), rest })
      }
    }),
    { seed: 2027 },
  )
})

test.each(["open_ai_compat", "anthropic", "open_ai_responses"] as const)(
  "%s sends a history that grows as it would send each length of it afresh",
  async (provider) => {
    const host = await hostedModel(() => respond(401), { provider })
    const call = (id: string) => ({ id, name: "look", arguments: "{}" })
    const history = [
      { role: "system", text: "Be brief" },
      { role: "user", text: "こんにちは" },
      { role: "user", text: "Are you there?" },
      { role: "assistant", text: "", calls: [call("a"), call("b")] },
      { role: "tool", callId: "a", ok: true, text: "one" },
      { role: "tool", callId: "b", ok: false, text: "two" },
      { role: "assistant", text: "", calls: [] },
      { role: "user", text: "And?" },
      { role: "assistant", text: "Done", calls: [] },
      { role: "user", text: "Thanks" },
      { role: "assistant", text: "Anything else?", calls: [] },
      { role: "user", text: "No" },
    ]
    for (let length = 2; length <= history.length; length++) {
      const messages = history.slice(0, length)
      await host.failure({ messages })
      await host.failure({ messages: structuredClone(messages) })
      expect(host.bodies.at(-2)).toEqual(host.bodies.at(-1))
    }
  },
)
