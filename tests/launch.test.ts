// How a checkout comes by its bundle. The install suite covers installed copies.
import fs from "node:fs"
import path from "node:path"
import { expect, test } from "vitest"
import { ROOT, startNode } from "./support/command.ts"
import { scratchFolder } from "./support/folder.ts"

/** A checkout with the real launcher, whose bundler only copies its one source and counts its builds. */
function checkout() {
  const folder = scratchFolder({
    "package.json": { type: "module" },
    "pnpm-workspace.yaml": "",
    "source.js": 'console.log("first")',
    "scripts/bundle.js": `
      import fs from "node:fs"
      fs.appendFileSync("builds", ".")
      fs.copyFileSync("source.js", process.argv[2] + "/cli.js")
      fs.writeFileSync(process.argv[2] + "/sources.json", JSON.stringify({ "source.js": fs.statSync("source.js").mtimeMs }))`,
  })
  for (const name of ["bin", "launch"])
    fs.cpSync(path.join(ROOT, name), path.join(folder.dir, name), { recursive: true })
  return { ...folder, village: () => startNode(["bin/village.js"], { cwd: folder.dir }).done }
}

test("a checkout is built once, and again when a source has changed", async () => {
  const { village, read, write } = checkout()
  expect([(await village()).stdout, (await village()).stdout, read("builds")]).toEqual(["first\n", "first\n", "."])
  write("source.js", 'console.log("second")')
  expect([(await village()).stdout, read("builds")]).toEqual(["second\n", ".."])
})

test("a build that fails says what to do, and the stale bundle is not run", async () => {
  const { village, remove } = checkout()
  await village()
  remove("source.js")
  expect(await village()).toMatchObject({ code: 1, stdout: "", stderr: expect.stringContaining("npm run setup") })
})
