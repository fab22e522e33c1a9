import { hash } from "node:crypto"
import { mkdir } from "node:fs/promises"
import path from "node:path"
import { readOn, thereIsMore, type ToolOutput } from "@village/core/chat/tool-result"
import { runOnNewThread } from "@village/core/threads/worker-thread"
import type { Workplace } from "@village/core/workspace/workspace"
import { failure } from "../files/disk-work.ts"
import { findDocuments } from "./documents.ts"
import type { Hit, PassageSearch } from "./passage-index.worker.ts"
import type { RagArgs } from "./rag-tool.ts"
import { toQuery } from "./terms.ts"

const PAGE_PASSAGES = 6
const THREAD = { name: "passage-index", beside: import.meta.url, memoryMb: 1024 }

export async function search(
  { query, offset = 0 }: RagArgs,
  context: Workplace,
  signal: AbortSignal,
): Promise<ToolOutput> {
  const terms = toQuery(query)
  if (terms === "") throw failure("The query has no words in it.")
  const { workspace, servant } = context
  const { stamps, skipped } = await findDocuments(context, signal)

  // One index for each list of sources, so that a servant's results and their ranks come from its own documents alone.
  const folder = path.join(workspace.dir, ".village", "rag")
  await mkdir(folder, { recursive: true, mode: 0o700 })
  const file = path.join(folder, `${hash("sha256", JSON.stringify(servant.ragSources)).slice(0, 16)}.db`)
  // A first index of many documents takes as long as it takes. The turn's own time limit bounds it.
  const hits = await runOnNewThread<PassageSearch, ReadonlyArray<Hit>>(
    THREAD,
    { file, stamps, terms, limit: PAGE_PASSAGES + 1, offset },
    signal,
  )
  const partial = hits.length > PAGE_PASSAGES
  const text = [
    ...hits.slice(0, PAGE_PASSAGES).map((hit) => `${path.relative(workspace.dir, hit.path)}:${hit.line}\n${hit.text}`),
    ...(hits.length === 0 ? ["No passage has any of those words."] : []),
    ...(partial ? [thereIsMore(readOn(offset + PAGE_PASSAGES))] : []),
    ...skipped.map((reason) => `[Not searched: ${reason}.]`),
  ].join("\n\n")
  return { text, partial }
}
