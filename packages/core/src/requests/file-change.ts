/** What a request has made of one file. */
export interface FileChange {
  readonly path: string
  readonly kind: "added" | "modified" | "deleted"
  /** Both are 0 for a file that is not text, or of which there is no copy. */
  readonly linesAdded: number
  readonly linesRemoved: number
}

/** A file that undoing cannot put back as it was. */
export interface Obstacle {
  readonly path: string
  readonly why: string
}

export interface Undoing {
  /** If there are any, nothing was changed. */
  readonly conflicts: ReadonlyArray<Obstacle>
  readonly undone: ReadonlyArray<Pick<FileChange, "path" | "kind">>
  /** Left as they are, while the others were put back. */
  readonly left: ReadonlyArray<Obstacle>
}
