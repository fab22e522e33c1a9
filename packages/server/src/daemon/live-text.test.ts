import { limits } from "@village/core/limits"
import { expect, test } from "vitest"
import { TextTail } from "./live-text.ts"

test("a reader who lags gets only the latest text, and one who keeps up gets it all", () => {
  const tail = new TextTail()
  const [slow, quick] = [tail.reader(0), tail.reader(0)]
  const written = Array.from({ length: 100_000 }, (_, n) => `piece ${n} `)
  const read = written.flatMap((text) => {
    tail.add({ agent: "luna", text, toUser: true, after: 1 })
    return quick(1)
  })
  expect(read.map(({ text }) => text).join("")).toBe(written.join(""))

  const kept = slow(1).reduce((all, { text }) => all + text, "")
  expect(kept.length).toBeLessThan(limits.liveTextChars)
  expect(kept.endsWith("piece 99998 piece 99999 ")).toBe(true)
})

test("a burst of tiny pieces is read whole, with each servant's text its own", () => {
  const tail = new TextTail()
  const read = tail.reader(0)
  const textOf = (pieces, who) => pieces.map(({ agent, text }) => (agent === who ? text : "")).join("")
  for (const burst of ["ab", "cd"]) {
    for (const agent of ["luna", "ix"])
      for (let n = 0; n < 20_000; n++) tail.add({ agent, text: burst, toUser: true, after: 1 })
    const pieces = read(1)
    expect([textOf(pieces, "luna"), textOf(pieces, "ix")]).toEqual([burst.repeat(20_000), burst.repeat(20_000)])
  }
})
