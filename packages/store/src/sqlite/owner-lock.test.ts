import * as fs from "node:fs"
import { expect, test } from "vitest"
import { scratchFolder } from "../../../../tests/support/folder.ts"
import { holdOwnership } from "./owner-lock.ts"

test("what killed processes left is cleared away, and the files of live and starting ones stay", () => {
  const { dir } = scratchFolder({ "processes/killed": "", "processes/starting": "" })
  const live = holdOwnership(dir)
  for (const old of ["killed", live.owner]) fs.utimesSync(`${dir}/processes/${old}`, 0, 0)

  const next = holdOwnership(dir)
  expect(new Set(fs.readdirSync(`${dir}/processes`))).toEqual(new Set(["starting", live.owner, next.owner]))
  expect(["killed", live.owner].map(next.isAlive)).toEqual([false, true])
  live.release()
  expect(next.isAlive(live.owner)).toBe(false)
  next.release()
})
