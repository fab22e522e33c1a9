import { randomUUID } from "node:crypto"
import { renameSync } from "node:fs"
import * as fs from "node:fs/promises"
import path from "node:path"
import { entryAt } from "@village/sandbox/fence/disk"
import { expectVersion } from "./seen-files.ts"
import { decode, expectFile, reading, readWindow } from "./text-file.ts"

/**
 * Builds a file or folder beside `target` and renames it into place, so nobody ever sees half of it. `lastCheck` runs
 * with no pause before the rename, to leave other processes next to no time to come between.
 */
export async function putInPlace(
  target: string,
  build: (draft: string) => Promise<void>,
  lastCheck?: () => void,
): Promise<void> {
  const draft = path.join(path.dirname(target), `.village-${randomUUID()}.tmp`)
  await fs.mkdir(path.dirname(target), { recursive: true })
  try {
    await build(draft)
    lastCheck?.()
    renameSync(draft, target)
  } catch (error) {
    await fs.rm(draft, { recursive: true, force: true })
    throw error
  }
}

/** `basedOn` is the version of the file that `text` was made from, if any. */
export const writeText = (file: string, name: string, text: string, basedOn?: string): Promise<void> =>
  rewrite(file, name, basedOn, (draft, mode) => fs.writeFile(draft, text, { mode, flush: true }))

export async function appendText(file: string, name: string, text: string): Promise<void> {
  const entry = entryAt(file)
  if (!entry) return writeText(file, name, text)
  // UTF-8 added to UTF-16 or to a picture would spoil it.
  await reading(file, name, async (handle) => decode((await readWindow(handle, 0, 64 * 1024)).bytes, name))
  if (entry.nlink === 1n) return fs.appendFile(file, text, { flush: true })
  // The file's other names may be outside the work folder, and must keep what they have.
  return rewrite(file, name, undefined, async (draft) => {
    await fs.copyFile(file, draft)
    await fs.appendFile(draft, text, { flush: true })
  })
}

/** Replaces a file, keeping its mode and, where we are allowed to, its owner. */
async function rewrite(
  file: string,
  name: string,
  basedOn: string | undefined,
  build: (draft: string, mode?: number) => Promise<void>,
) {
  const old = entryAt(file)
  const expectUnchanged = () => expectVersion(file, name, basedOn)
  if (!old) return putInPlace(file, build, expectUnchanged)
  expectFile(file, name)
  // A rename would replace a read-only file without asking.
  await fs.access(file, fs.constants.W_OK)
  const buildLikeOld = async (draft: string) => {
    await build(draft, 0o600)
    await fs.chown(draft, Number(old.uid), Number(old.gid)).catch(() => {})
    await fs.chmod(draft, Number(old.mode) & 0o7777)
  }
  return putInPlace(file, buildLikeOld, expectUnchanged)
}
