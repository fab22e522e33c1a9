import { limits } from "@village/core/limits"
import { expect, test } from "vitest"
import { TextTail } from "./live-text.ts"

test("a reader who lags gets only the latest text, and one who keeps up gets it all", () => {
  const tail = new TextTail()
  const [slow, quick] = [tail.reader(0), tail.reader(0)]
  const written = Array.from({ length: 100_000 }, (_, n) => `piece ${n} `)
  const read = written.flatMap((text) => (tail.add({ agent: "luna", text, toUser: true, after: 1 }), quick(1)))
  expect(read.map(({ text }) => text).join("")).toBe(written.join(""))

  const kept = slow(1).reduce((all, { text }) => all + text, "")
  expect(kept.length).toBeLessThan(limits.liveTextChars)
  expect(kept.endsWith("piece 99998 piece 99999 ")).toBe(true)
})
