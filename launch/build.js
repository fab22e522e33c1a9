import { spawnSync } from "node:child_process"
import { hash } from "node:crypto"
import fs from "node:fs"
import path from "node:path"
import { findNode, isCheckout, noNode, require } from "./node.js"

/** Builds aside and then moves each file in, so that a process which runs or builds meanwhile never meets half of one. */
export function build(root, dist) {
  fs.mkdirSync(dist, { recursive: true })
  const draft = fs.mkdtempSync(path.join(dist, "draft-"))
  try {
    const script = path.join(root, "scripts/bundle.js")
    const { error, status, stderr } = spawnSync(findNode(), [script, draft], { encoding: "utf8" })
    if (error) throw noNode(error)
    if (status !== 0) {
      const fix = isCheckout ? "If a package is missing, run `npm run setup`." : "Install it again."
      throw new Error(`${stderr}\nVillage could not be built. ${fix}`)
    }

    const files = fs
      .readdirSync(draft, { recursive: true })
      .filter((file) => file !== "sources.json" && fs.statSync(path.join(draft, file)).isFile())
    for (const file of [...files, "sources.json"]) {
      fs.mkdirSync(path.dirname(path.join(dist, file)), { recursive: true })
      fs.renameSync(path.join(draft, file), path.join(dist, file))
    }
  } finally {
    fs.rmSync(draft, { recursive: true, force: true })
  }
}

/** The package's folder or, for a user who cannot write to it, a stand-in for it in that user's cache. */
export function writableRoot(root) {
  try {
    fs.mkdirSync(path.join(root, "dist"), { recursive: true })
    fs.accessSync(path.join(root, "dist"), fs.constants.W_OK)
    return root
  } catch {
    try {
      return standIn(root)
    } catch (cause) {
      const fix = "Set VILLAGE_CACHE_DIR to a folder that you can write to."
      throw new Error(`Village has nowhere to build itself: ${cause.message}\n  ${fix}`, { cause })
    }
  }
}

/** Made of links, so that a bundle in it finds the same files and packages as one in the package itself. */
function standIn(root) {
  const cache = process.env.VILLAGE_CACHE_DIR || require("env-paths").default("village", { suffix: "" }).cache
  const installedAt = fs.statSync(path.join(root, "package.json")).ctimeMs
  let folder = path.resolve(cache, "builds", hash("sha256", `${root} ${installedAt}`).slice(0, 16))
  for (const packages of require.resolve.paths("*").filter(fs.existsSync).reverse()) {
    folder = path.join(folder, "in")
    link(packages, path.join(folder, "node_modules"))
  }
  for (const name of fs.readdirSync(root)) if (name !== "dist") link(path.join(root, name), path.join(folder, name))
  return folder
}

function link(target, at) {
  fs.mkdirSync(path.dirname(at), { recursive: true })
  try {
    fs.symlinkSync(target, at)
  } catch (error) {
    if (error.code !== "EEXIST") throw error
  }
}
