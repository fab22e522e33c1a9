import { execFileSync } from "node:child_process"
import * as fs from "node:fs"
import * as path from "node:path"

const PEERS = path.join(import.meta.dirname, "peers")

/** A recent Node 24, as a new user would have. The repository's own is older, and a little kinder to Village. */
export const NODE = path.join(PEERS, "node_modules/node/bin/node")

/** They have a folder of their own, apart from Village's packages. Only Node's install script is run. */
export function installPeers(): void {
  const npm = (...args: Array<string>) => execFileSync("npm", [...args, "--silent"], { cwd: PEERS, stdio: "inherit" })
  npm("install", "--no-package-lock", "--ignore-scripts")
  if (!fs.existsSync(NODE)) npm("rebuild", "node")
}
