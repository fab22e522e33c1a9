/** A path or a name with one character for each byte, since what a disk holds need not be UTF-8. */
export type RawPath = string

/** A file, link or folder as a snapshot found it. */
export interface Entry {
  readonly kind: "file" | "link" | "folder"
  readonly mode: number
  /** The stored object that has its content, its target or its `Listing`. With `uncopied`, only a sign of change. */
  readonly id: string
  readonly uncopied?: "secret" | "large" | "unreadable"
  /** It may hold keys, and was copied only because a file tool was about to change it. It is never shown. */
  readonly secret?: true
  readonly inode: number
  /** When it last changed. It is left out while a further change could still get the same time. */
  readonly changed?: number
  /** Git ignores it, and it is here because it was asked for by name. */
  readonly ignored?: true
}

/** A folder's content. A snapshot is the id of one, and shares with others the listings that have not changed. */
export interface Listing {
  /** A digest of the ignore rules that it was made under. */
  readonly rules: string
  readonly entries: ReadonlyArray<readonly [RawPath, Entry]>
}

/** One path before a request's first write to it, and after its last. */
export interface Change {
  readonly path: RawPath
  readonly before?: Entry | undefined
  readonly after?: Entry | undefined
  /** Somebody else changed it between two of the writes; it was moved here from where no snapshot looks; or the sandbox made it. */
  readonly caveat?: "interleaved" | "moved in" | "stand-in" | undefined
}

/** A call that may be writing. It is stored, so that what it wrote can be found after a crash. */
export interface OpenWrite {
  readonly request: string
  readonly step: string
  readonly folder: RawPath
  /** The only paths that it can change, if they are known. */
  readonly touches?: ReadonlyArray<string> | undefined
  /** The snapshot from just before it. */
  readonly before: string
  readonly began: number
  /** Who is making the call, and when they were last known to be alive. */
  readonly owner: string
  readonly alive: number
}
