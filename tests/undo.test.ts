import { execFileSync } from "node:child_process"
import * as fs from "node:fs"
import path from "node:path"
import { expect, test } from "vitest"
import { inTurn } from "./support/replies.ts"
import { makeVillage } from "./support/village.ts"

const write = (path, content) => ["file", { op: "write", path, content, overwrite: true }] as const

test("a result lists the files that the request changed", async () => {
  const v = await makeVillage({
    servants: { ix: { workDir: "work", script: inTurn(write("a.txt", "new\n"), write("src/b.txt", "b\n")) } },
    files: { "work/a.txt": "old\n", "work/c.txt": "c\n" },
  })
  const ran = await v.cli("run", "--json", "go")
  expect(JSON.parse(ran.stdout).changedFiles, ran.stdout).toEqual(["a.txt", "src/b.txt"])
})
