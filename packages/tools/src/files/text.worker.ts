// A thread is started for each job, so each job loads only its own libraries.
import { serveJobs } from "@village/core/threads/worker-thread"
import type { DataEdit, DataQuery } from "./data/data-file.ts"
import type { ExactEdits } from "./exact-edits.ts"
import type { NameSearch } from "./match-names.ts"
import type { Substitution } from "./substitute.ts"
import type { DiffInput } from "./unified-diff.ts"

const diff = async (input: DiffInput) => (await import("./unified-diff.ts")).unifiedDiff(input)

const withDiff = async (name: string, before: string, after: string) => ({
  after,
  diff: await diff({ before, after, oldName: name, newName: name }),
})

const jobs = {
  diff,
  matchNames: async (input: NameSearch) => (await import("./match-names.ts")).matchNames(input),
  matchGlob: async (input: NameSearch) => (await import("./match-names.ts")).matchGlob(input),
  getData: async (input: DataQuery) => (await import("./data/data-file.ts")).getData(input),
  editData: async (input: DataEdit) =>
    withDiff(input.path, input.text, await (await import("./data/data-file.ts")).editData(input)),
  applyEdits: async (input: ExactEdits) => {
    const { after, replaced } = (await import("./exact-edits.ts")).applyEdits(input)
    return { ...(await withDiff(input.path, input.text, after)), replaced }
  },
  substitute: async (input: Substitution & { readonly path: string }) => {
    const { after, matches } = (await import("./substitute.ts")).substitute(input)
    return { ...(await withDiff(input.path, input.text, after)), matches }
  },
}
export type Jobs = typeof jobs

serveJobs(({ job, input }: { job: keyof Jobs; input: never }): unknown => jobs[job](input))
