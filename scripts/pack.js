// After `npm pack`: swaps the sources in the tarball for their bundle. launch/bundle.js says why it is not done before.
import { execFileSync } from "node:child_process"
import fs from "node:fs"
import os from "node:os"
import path from "node:path"
import { withDraft } from "../launch/folders.js"

const { INIT_CWD, npm_config_dry_run, npm_config_pack_destination = ".", npm_package_version } = process.env
const tarball = path.resolve(INIT_CWD, npm_config_pack_destination, `village-${npm_package_version}.tgz`)

if (npm_config_dry_run !== "true") {
  withDraft(os.tmpdir(), (draft) => {
    const inPackage = (name) => path.join(draft, "package", name)
    execFileSync("tar", ["-xzf", tarball], { cwd: draft })
    for (const name of ["packages", "scripts"]) fs.rmSync(inPackage(name), { recursive: true })
    execFileSync(process.execPath, [path.join(import.meta.dirname, "bundle.js"), inPackage("dist")])
    execFileSync("tar", ["-czf", tarball, "package"], { cwd: draft })
  })
}
