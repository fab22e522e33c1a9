import type { RawPath } from "@village/store/snapshots/entry"

export const toRaw = (text: string): RawPath => Buffer.from(text).toString("latin1")

/** For Node's file functions. */
export const bytesOf = (raw: RawPath): Buffer => Buffer.from(raw, "latin1")

/** For people, and for rules that are written as text. */
export const textOf = (raw: RawPath): string => bytesOf(raw).toString()
