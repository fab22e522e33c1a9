import { expect, test } from "vitest"
import { hostedModel } from "../../../../tests/support/chat-host.ts"
import { respond } from "../../../../tests/support/replies.ts"

test.each(["open_ai_compat", "anthropic", "open_ai_responses"] as const)(
  "%s sends a shared message as it would any other, with the body's length",
  async (provider) => {
    const host = await hostedModel(() => respond(401), { provider })
    const text = '"引用" \\ \u2028 😀\n'.repeat(10_000)
    const around = (long: object) => [
      { role: "system", text: "Be brief" },
      { role: "user", text, ...long },
      { role: "assistant", text: "And?", calls: [] },
      { role: "user", text: `${text}!`, ...long },
    ]
    await host.failure({ messages: around({}) })
    await host.failure({ messages: around({ shared: true }) })
    const [plain, shared] = host.requests.map(({ headers }, index) => [headers, JSON.stringify(host.bodies[index])])
    expect(shared).toEqual(plain)
  },
)
