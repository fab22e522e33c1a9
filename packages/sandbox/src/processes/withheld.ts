// A sandbox cannot hide files by their kind, so those that a program must not read are looked for as it starts.
import { readFileSync } from "node:fs"
import { homedir, tmpdir } from "node:os"
import path from "node:path"
import * as Result from "effect/Result"
import { entriesBelow, entryAt, isWithin, realPath, sharedInode } from "../fence/disk.ts"
import { fencedPaths } from "../fence/fenced-paths.ts"
import { secretsIn, sharedSecrets } from "../fence/find-secrets.ts"
import { ignoredSecrets } from "../fence/ignored.ts"
import { workTreeOf } from "../fence/repositories.ts"
import { HOW_TO_OPEN, openedBy } from "../fence/secrets.ts"
import { type Survey, survey } from "../fence/survey.ts"
import type { Confinement } from "./confinement.ts"
import { searchPath, trustedCopyOf } from "./toolchains.ts"
import type { Variables } from "./variables.ts"

/** The parts of the system where people also keep projects and keys. They can be huge, so only their top is searched. */
const SYSTEM_PROJECTS = ["/etc", "/opt", "/usr/src", "/usr/local/etc", "/usr/local/src"]
const SYSTEM_DEPTH = 3

export interface Withheld {
  /** Secrets and sockets in the program's own folders. It is stopped if one is replaced, which would uncover it. */
  readonly watched: ReadonlyArray<string>
  /** These come and go all the time, as logs do. */
  readonly ignored: ReadonlyArray<string>
  /** Secrets further away, and folders that could not be searched. */
  readonly others: ReadonlyArray<string>
  /** The repositories in its own folders. */
  readonly workTrees: ReadonlyArray<string>
  /** Looks again, and tells whether a secret has appeared in its own folders since, or for a command a socket or a repository. */
  readonly hasGrown: () => boolean
}

/** The repositories around some paths. A home folder that is one, as for dotfiles, is not a project. */
export function projectsAround(files: ReadonlyArray<string>): ReadonlyArray<string> {
  const shared = [homedir(), tmpdir(), "/tmp", "/var/tmp", "/run"].map(realPath)
  const workTrees = files.flatMap((file) => workTreeOf(file) ?? []).map(realPath)
  return [...new Set(workTrees)].filter((workTree) => !shared.some((folder) => isWithin(workTree, folder)))
}

export async function findWithheld(
  confinement: Confinement,
  variables: Variables,
  signal: AbortSignal,
): Promise<Withheld> {
  const { form, workspaceDir, readable, writable, network } = confinement
  const granted = [...readable, ...writable]
  const roots = [...projectsAround(granted), ...granted.map(realPath)].filter((root) => root !== "/")
  const own = survey(roots)
  const further = survey(furtherFolders(form, variables), SYSTEM_DEPTH)

  const git = trustedCopyOf("git", writable)
  const ignored = await Promise.all(own.workTrees.map((tree) => ignoredSecrets(tree, confinement, git, signal)))

  // A root may itself be a file, and a secret that a link led to.
  const ownSecrets = (found: Survey) => secretsIn({ ...found, suspects: [...found.suspects, ...roots] }, confinement)
  const secrets = ownSecrets(own)
  // The sandbox may yet make the workspace's own, which it guards whether or not they exist.
  const known = new Set([...secrets.keys(), ...fencedPaths(workspaceDir).map((fenced) => realPath(fenced.path))])
  const isOpened = openedBy(confinement)
  const unlessOpened = (files: ReadonlyArray<string>) => files.filter((file) => !isOpened(file))
  const sockets = network ? [] : [...own.sockets, ...further.sockets, ...boundSockets()]
  return {
    watched: [...secrets.keys(), ...unlessOpened([...otherNames(sharedSecrets(secrets), roots), ...sockets])],
    ignored: ignored.flat(),
    others: [
      ...secretsIn(further, confinement).keys(),
      ...secretsIn(survey(["/"], 1), confinement).keys(),
      ...unlessOpened(own.unsearchable),
    ],
    workTrees: own.workTrees,
    hasGrown() {
      const now = survey(roots)
      if (
        ownSecrets(now)
          .keys()
          .some((file) => !known.has(file))
      )
        return true
      if (form !== "strict") return false
      // Sockets that it has made itself are in its own network, which we do not see.
      const outsiders = network ? [] : boundSockets().filter((socket) => now.sockets.includes(socket))
      return (
        outsiders.some((socket) => !sockets.includes(socket)) ||
        now.workTrees.some((tree) => !own.workTrees.includes(tree))
      )
    },
  }
}

/** A strict program also reads the folders on its search path, and a loose one the home folder. */
function furtherFolders(form: Confinement["form"], variables: Variables): ReadonlyArray<string> {
  const programs = searchPath(variables).map(realPath)
  const more = form === "strict" ? programs.filter((dir) => !/^\/(?:usr|s?bin|nix)\b/.test(dir)) : [realPath(homedir())]
  return [...SYSTEM_PROJECTS, ...more]
}

/** A program cannot make a hard link to what is hidden, but one may be there already. */
function otherNames(inodes: ReadonlyMap<string | undefined, unknown>, roots: ReadonlyArray<string>): Array<string> {
  if (inodes.size === 0) return []
  const files = [...new Set(roots)].flatMap((root) => entriesBelow(root)).map((entry) => entry.path)
  return files.filter((file) => inodes.has(sharedInode(file)))
}

/** A read-only mount does not stop a connection. Linux lists the sockets that are in use, wherever they lie. */
function boundSockets(): ReadonlyArray<string> {
  const table = Result.getOrElse(
    Result.try(() => readFileSync("/proc/net/unix", "utf8")),
    () => "",
  )
  const named = new Set(table.match(/(?<=^[^/@\n]* )\/.*/gm))
  return [...named].map(realPath).filter((file) => entryAt(file)?.isSocket())
}

const COMPLAINT = /denied|not permitted|no such file|resource busy|EACCES|ENOENT|EPERM|EBUSY|EADDRINUSE/i
const MAX_NAMED = 3

/** A program can only say that it was denied a file. This says why, of each hidden file that it seems to complain of. */
export function explainDenials(output: string, hidden: ReadonlyArray<string>, cwd: string): string {
  const complaints = output.split("\n").filter((line) => COMPLAINT.test(line))
  const words = new Set(complaints.flatMap((line) => line.split(/[\s/:,'"`‘’()]+/)))
  return hidden
    .filter((file) => words.has(path.basename(file)))
    .slice(0, MAX_NAMED)
    .map((file) => `[${path.relative(cwd, file)} is behind the fence. ${HOW_TO_OPEN}.]\n`)
    .join("")
}
