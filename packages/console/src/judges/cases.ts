import { signal } from "@preact/signals"

export const casesPath = (id: string): string => `judges/${id}/cases.jsonl`

/** Goes up with each case that this page saves. Cases are no part of the workspace's `revision`. */
export const casesSaved = signal(0)
