// Does one job and ends. Each job loads only its own libraries, and what it throws reaches the caller as the result.
import { parentPort, workerData } from "node:worker_threads"
import type { PassageSearch } from "../rag/passage-index.ts"
import type { DataEdit, DataQuery } from "./data/data-file.ts"
import type { NameSearch } from "./match-names.ts"
import type { Substitution } from "./substitute.ts"
import type { Comparison } from "./unified-diff.ts"

const diff = async (input: Comparison) => (await import("./unified-diff.ts")).unifiedDiff(input)

const withDiff = async (name: string, before: string, after: string) => ({
  after,
  diff: await diff({ before, after, oldName: name, newName: name }),
})

const jobs = {
  diff,
  matchNames: async (input: NameSearch) => (await import("./match-names.ts")).matchNames(input),
  findPassages: async (input: PassageSearch) => (await import("../rag/passage-index.ts")).findPassages(input),
  getData: async (input: DataQuery) => (await import("./data/data-file.ts")).getData(input),
  editData: async (input: DataEdit) =>
    withDiff(input.path, input.text, await (await import("./data/data-file.ts")).editData(input)),
  substitute: async (input: Substitution & { readonly path: string }) => {
    const { after, matches } = (await import("./substitute.ts")).substitute(input)
    return { ...(await withDiff(input.path, input.text, after)), matches }
  },
}
export type Jobs = typeof jobs

const { job, input }: { job: keyof Jobs; input: never } = workerData
parentPort?.postMessage(await jobs[job](input))
