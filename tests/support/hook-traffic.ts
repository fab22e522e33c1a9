// Deliveries that are sent until they are acknowledged, as real senders do, and what must hold of them afterwards.
import { expect } from "vitest"
import { until } from "./command.ts"
import type { TestDaemon } from "./daemon.ts"
import { deliver, SECRET, signed, startReceiver } from "./hooks.ts"
import type { VillageSpec } from "./village.ts"

const hook = { verify: "standard", secretEnv: "HOOK_SECRET", message: "{{text}}" }
const HOOKS = [
  { ...hook, id: "plain" },
  { ...hook, id: "checked", before: ["true"], onResult: ["sh", "-c", "cat >> results"] },
  { ...hook, id: "person", to: "duty" },
]

/** `onActivity` is called at each model call, notice and acknowledgement: the moments at which to kill a daemon. */
export async function startTraffic(onActivity: () => void) {
  const refused = new Set<string>()
  const arrived = new Set<string>()
  const receiver = await startReceiver(({ id, type, data }) => {
    onActivity()
    // About one notice in four has to be sent again.
    if (/[0-3]$/.test(id) && refused.size < refused.add(id).size) return 503
    arrived.add(`${type} ${data.request}`)
    return 204
  })
  function script(): string {
    onActivity()
    return "done"
  }
  const spec: VillageSpec = {
    servants: { luna: { script } },
    world: { notify: [receiver.entry], people: [{ id: "duty" }] },
    files: { "hooks.json": HOOKS },
    env: { HOOK_SECRET: SECRET },
  }

  const texts: Array<string> = []
  const unacknowledged = new Set<number>()
  async function send(daemon: TestDaemon, number: number): Promise<void> {
    const delivery = signed("standard", { text: texts[number] }, { id: `msg_${number}` })
    const answer = await deliver(daemon, HOOKS[number % HOOKS.length]!.id, delivery).catch(() => undefined)
    if (answer?.status !== 202) return
    unacknowledged.delete(number)
    onActivity()
  }

  /** Sends this many new deliveries, and again those that had no acknowledgement. Each goes to every daemon at once. */
  async function sendMore(daemons: ReadonlyArray<TestDaemon>, count: number): Promise<void> {
    for (let made = 0; made < count; made++) unacknowledged.add(texts.push(`event ${texts.length}`) - 1)
    await Promise.all([...unacknowledged].flatMap((number) => daemons.map((daemon) => send(daemon, number))))
  }

  /** Waits for the work to be over. Each delivery has then been one request, and its receiver has been told. */
  async function expectAllDone(daemon: TestDaemon): Promise<void> {
    await until(() => sendMore([daemon], 0).then(() => unacknowledged.size === 0))
    await until(() => arrived.size >= texts.length)
    const requests: Array<{ request: string; message: string; to: string; status: string }> = []
    for (let more = true; more;) {
      const after = requests.length > 0 ? `?before=${requests.at(-1)?.request}` : ""
      more = requests.length < requests.push(...(await daemon.call(`/v1/requests${after}`)).body.requests)
    }
    expect(requests.map(({ message }) => message).toSorted()).toEqual(texts.toSorted())
    expect(requests.filter(({ to, status }) => to !== "duty" && status !== "answered")).toEqual([])
    const owed = requests.map(({ request, to }) => `request.${to === "duty" ? "waiting" : "ended"} ${request}`)
    expect(arrived).toEqual(new Set(owed))
  }

  return { spec, sendMore, expectAllDone, notices: receiver.notices }
}
