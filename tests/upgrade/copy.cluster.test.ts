import { expect, inject, test } from "vitest"
import { newDatabase } from "../cluster/postgres.ts"
import { recordedVillage } from "./recorded.ts"
import { goOn, look } from "./scenario.ts"

test("a file of format 1 is copied to PostgreSQL whole, and its killed requests finish there", async () => {
  const { village, requests, shown, done } = await recordedVillage()
  village.write(".env", `VILLAGE_DATABASE_URL=${newDatabase(inject("postgres"))}`)
  expect((await village.cli("journal", "copy")).code).toBe(0)
  village.remove(".village")
  expect(await look(village, requests)).toEqual(shown)
  expect(await goOn(village, requests)).toEqual(done)
})
