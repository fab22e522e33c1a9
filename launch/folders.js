import fs from "node:fs"
import path from "node:path"
import { require } from "./node.js"

export const cacheFolder = (...names) =>
  path.resolve(process.env.VILLAGE_CACHE_DIR || require("env-paths").default("village", { suffix: "" }).cache, ...names)

export function makeFolder(folder) {
  try {
    fs.mkdirSync(folder, { recursive: true })
  } catch (cause) {
    const fix = "Set VILLAGE_CACHE_DIR to a folder that you can write to."
    throw new Error(`Village has nowhere to set itself up: ${cause.message}\n  ${fix}`, { cause })
  }
}

/** Gives `use` a new folder inside `parent`, and removes it afterwards. */
export function withDraft(parent, use) {
  makeFolder(parent)
  const draft = fs.mkdtempSync(path.join(parent, "draft-"))
  try {
    use(draft)
  } finally {
    fs.rmSync(draft, { recursive: true, force: true })
  }
}
