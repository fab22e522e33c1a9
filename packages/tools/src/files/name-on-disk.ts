import path from "node:path"
import { entriesOf, entryAt } from "@village/sandbox/fence/disk"
import type { Fence } from "@village/sandbox/fence/fence"

/**
 * A Mac may save é as e and an accent, and a model writes it as one character. On Linux those are two names that look
 * alike, so a read would miss the file and a write would make its twin. This fence is given the name that is there.
 */
export const withNamesOnDisk = (fence: Fence): Fence => ({
  ...fence,
  admit: (intent, given) => fence.admit(intent, pathOnDisk(fence.root, given)),
})

function pathOnDisk(root: string, given: string): string {
  const found: Array<string> = []
  for (const name of given.split(path.sep)) {
    const folder = (path.isAbsolute(given) ? found : [root, ...found]).join(path.sep) + path.sep
    const isSpeltRight = /^\p{ASCII}*$/u.test(name) || entryAt(folder + name)
    const twin = isSpeltRight
      ? undefined
      : entriesOf(folder).find((entry) => entry.name.normalize() === name.normalize())
    found.push(twin?.name ?? name)
  }
  return found.join(path.sep)
}
