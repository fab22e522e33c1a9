import { expect, test } from "vitest"
import { parseCron } from "./cron.ts"

/** The next times, in UTC. 1 January 2027 is a Friday. */
function times(expression, count, zone = "UTC", from = "2027-01-01T12:00Z") {
  const next = parseCron(expression, zone)
  let now = Date.parse(from)
  return Array.from({ length: count }, () => new Date((now = next(now))).toISOString().slice(0, 16))
}

test.each([
  ["@hourly", "2027-01-01T13:00", "2027-01-01T14:00"],
  ["@daily", "2027-01-02T00:00", "2027-01-03T00:00"],
  ["@WEEKLY", "2027-01-03T00:00", "2027-01-10T00:00"],
  ["@monthly", "2027-02-01T00:00", "2027-03-01T00:00"],
  ["@yearly", "2028-01-01T00:00", "2029-01-01T00:00"],
  ["0 9 * * sat-sun", "2027-01-02T09:00", "2027-01-03T09:00", "2027-01-09T09:00"],
  ["0 9 * * FRI-MON/2", "2027-01-03T09:00", "2027-01-08T09:00"],
  ["0 23-1 * * *", "2027-01-01T23:00", "2027-01-02T00:00", "2027-01-02T01:00", "2027-01-02T23:00"],
  ["0 9 1 dec-feb *", "2027-02-01T09:00", "2027-12-01T09:00", "2028-01-01T09:00"],
  ["0 0 9 ? * wed", "2027-01-06T09:00"],
  ["0 9 15 jul ?", "2027-07-15T09:00"],
  ["0 9 L * *", "2027-01-31T09:00", "2027-02-28T09:00", "2027-03-31T09:00"],
  ["0 9 L 2 ?", "2027-02-28T09:00", "2028-02-29T09:00"],
  ["0 9,17 15,L-2 * *", "2027-01-15T09:00", "2027-01-15T17:00", "2027-01-29T09:00"],
  ["0 9 * * 2#1", "2027-01-05T09:00", "2027-02-02T09:00"],
  ["0 9 ? * 7#1,mon#3", "2027-01-03T09:00", "2027-01-18T09:00"],
  ["0 9 * * friL", "2027-01-29T09:00", "2027-02-26T09:00"],
  ["0 9 * feb 5#5", "2036-02-29T09:00"],
  ["0 9 10 * 2#1", "2027-01-05T09:00", "2027-01-10T09:00"],
  ["0 9 */2 * 2#1", "2027-01-05T09:00", "2027-06-01T09:00"],
  ["0 9 */2 * mon", "2027-01-11T09:00"],
])("%s first comes at %s", (expression, ...expected) => {
  expect(times(expression, expected.length)).toEqual(expected)
})

test("the last day of a month is the time zone's own", () => {
  expect(times("0 1 L * *", 1, "Asia/Tokyo")).toEqual(["2027-01-30T16:00"])
})

test("a numbered weekday comes once on the days when the clocks change", () => {
  expect(times("30 2 * mar sun#2", 2, "America/New_York")).toEqual(["2027-03-14T07:30", "2028-03-12T07:30"])
  expect(times("30 1 * nov sun#1", 2, "America/New_York")).toEqual(["2027-11-07T05:30", "2028-11-05T05:30"])
})

test.each([
  ["@reboot", "the names are @yearly"],
  ["0 0 9 * * ? 2027", "five fields, or six"],
  ["0 25-2 * * *", "`25` is not a valid hour"],
  ["? 9 * * *", "`?` is not a valid minute"],
  ["0 9 * * 2#6", "`2#6` is not a valid weekday"],
  ["0 9 15W * *", "`15w` is not a valid day"],
  ["0 9 L-30 feb *", "no date matches"],
])("%s is refused: %s", (expression, message) => {
  expect(() => times(expression, 1)).toThrow(message)
})
