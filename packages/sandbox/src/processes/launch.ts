// The one way in which a program is started for a servant.
import { mkdtempSync, rmdirSync, rmSync } from "node:fs"
import { tmpdir } from "node:os"
import path from "node:path"
import { errorMessage } from "@village/core/problems/error-message"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { entryAt, realPath } from "../fence/disk.ts"
import { type Confinement, SandboxFailure } from "./confinement.ts"
import { foldersInMemory } from "./bubblewrap.ts"
import { withViteScratch } from "./build-caches.ts"
import { findSandbox } from "./find-sandbox.ts"
import { explainStash, gitView } from "./git-view.ts"
import { withTmp } from "./lasting-tmp.ts"
import { layOut } from "./layout.ts"
import { type ProcessTree, type Program, startTree } from "./process-tree.ts"
import { trustedCopyOf } from "./toolchains.ts"
import { inheritedVariables } from "./variables.ts"
import { watchFence } from "./watch-fence.ts"
import { watchUsage } from "./watch-usage.ts"
import { explainDenials, findWithheld } from "./withheld.ts"

export interface Launched extends ProcessTree {
  /** Set once a fenced path has changed under the program. It has then been killed, and its output is not to be used. */
  readonly breach: () => SandboxFailure | undefined
  /** Lines that say which limit it passed, and how to open the hidden files that some of its output complains of. */
  readonly explain: (output: string) => string
  /** Whether something has appeared that its fence should cover. A program that is used again and again is then started anew. */
  readonly isOutdated: () => boolean
  /** It has processes and mounts of its own. */
  readonly isNamespaced: boolean
  /** The path by which it knows its confinement's `tmp`. */
  readonly tmp: string | undefined
}

/** Starts a program, with its `variables` added to the harmless ones of ours. Its whole tree ends with the scope. */
export const launch = Effect.fnUntraced(function* (
  program: Program,
  confinement: Confinement,
): Effect.fn.Return<Launched, SandboxFailure, Scope.Scope> {
  const cwd = realPath(program.cwd)
  if (!entryAt(cwd)?.isDirectory()) return yield* new SandboxFailure({ message: `The folder ${cwd} does not exist.` })
  const variables = { ...inheritedVariables(confinement.network || confinement.form === "off"), ...program.variables }
  const { tmp } = confinement
  if (confinement.form === "off") {
    const tree = yield* startTree({ ...program, variables: { ...variables, ...(tmp && { TMPDIR: tmp }) } }, true)
    const explain = yield* watchUsage(tree, confinement.limits)
    return { ...tree, breach: () => undefined, explain, isOutdated: () => false, isNamespaced: false, tmp }
  }

  const sandbox = yield* findSandbox(confinement.writable)
  const namespaced = sandbox.name === "bubblewrap"
  const scratch = yield* scratchFolder
  // Its mount point would be left in the lasting folder, one more for each command.
  if (tmp)
    yield* Effect.addFinalizer(() => Effect.ignore(Effect.try(() => rmdirSync(path.join(tmp, path.basename(scratch))))))
  const withheld = yield* Effect.tryPromise({
    try: (signal) => findWithheld(confinement, variables, signal),
    catch: notSetUp,
  })
  const { layout, gitVariables } = yield* Effect.tryPromise({
    try: async (signal) => {
      const own = namespaced
        ? { readable: [...confinement.readable, scratch] }
        : { writable: [...confinement.writable, scratch] }
      const fenced = layOut({ ...program, cwd, variables }, { ...confinement, ...own }, withheld)
      const isReadOnlyShell = tmp !== undefined && !confinement.writable.includes(program.cwd)
      const usable = namespaced && isReadOnlyShell ? withViteScratch(fenced, cwd) : fenced
      const laidOut = tmp === undefined ? usable : withTmp(usable, tmp, namespaced)
      // A loose program reads the person's own git settings, which these would override.
      const git = trustedCopyOf("git", confinement.writable)
      const view =
        namespaced && confinement.form === "strict"
          ? await gitView(program, confinement, laidOut, scratch, git, signal)
          : undefined
      return { layout: { ...laidOut, blanks: view?.blanks }, gitVariables: view?.variables }
    },
    catch: notSetUp,
  })

  let tree: ProcessTree | undefined
  const breach = yield* watchFence(layout, () => tree?.kill())
  const argv = [...sandbox.prefix(layout, confinement, cwd), ...program.argv]
  const tmpInside = layout.mountedAtTmp ? "/tmp" : tmp
  const TMPDIR = tmpInside ?? (namespaced ? undefined : scratch)
  const added = { ...gitVariables, ...(TMPDIR && { TMPDIR }) }
  tree = yield* startTree({ argv, cwd, variables: { ...variables, ...added } }, !namespaced)
  if (breach()) tree.kill()
  const excess = yield* watchUsage(tree, confinement.limits, namespaced ? foldersInMemory(layout) : [])
  return {
    ...tree,
    breach,
    explain: (output) => excess() + explainDenials(output, layout.withheld, cwd) + explainStash(output),
    isOutdated: withheld.hasGrown,
    isNamespaced: namespaced,
    tmp: tmpInside,
  }
})

const notSetUp = (error: unknown) =>
  new SandboxFailure({ message: `The sandbox could not be set up: ${errorMessage(error)}` })

const scratchFolder = Effect.acquireRelease(
  Effect.sync(() => mkdtempSync(path.join(tmpdir(), "village-"))),
  (folder) => Effect.sync(() => rmSync(folder, { recursive: true, force: true })),
)
