import { hash } from "node:crypto"
import { mkdir } from "node:fs/promises"
import path from "node:path"
import { failure } from "../files/disk-work.ts"
import { readText, withoutBom } from "../files/text-file.ts"
import { readOn, thereIsMore } from "../partial.ts"
import type { ToolContext } from "../tool.ts"
import { findDocuments } from "./documents.ts"
import { openIndex, type PassageIndex } from "./passage-index.ts"
import type { RagArgs } from "./rag-tool.ts"
import { toQuery } from "./terms.ts"

const PAGE_PASSAGES = 6

export async function search(
  { query, offset = 0 }: RagArgs,
  context: ToolContext,
  signal: AbortSignal,
): Promise<string> {
  const terms = toQuery(query)
  if (terms === "") throw failure("The query has no words in it.")
  const { workspace, servant } = context
  const { stamps, skipped } = await findDocuments(context, signal)

  // One index for each list of sources, so that a servant's results and their ranks come from its own documents alone.
  const folder = path.join(workspace.dir, ".village", "rag")
  await mkdir(folder, { recursive: true, mode: 0o700 })
  const index = openIndex(path.join(folder, `${hash("sha256", JSON.stringify(servant.ragSources)).slice(0, 16)}.db`))
  try {
    await refresh(index, stamps, signal)
    const hits = index.find(terms, PAGE_PASSAGES + 1, offset)
    return [
      ...hits
        .slice(0, PAGE_PASSAGES)
        .map((hit) => `${path.relative(workspace.dir, hit.path)}:${hit.line}\n${hit.text}`),
      ...(hits.length === 0 ? ["No passage has any of those words."] : []),
      ...(hits.length > PAGE_PASSAGES ? [thereIsMore(readOn(offset + PAGE_PASSAGES))] : []),
      ...skipped.map((reason) => `[Not searched: ${reason}.]`),
    ].join("\n\n")
  } finally {
    index.close()
  }
}

/** Each document is its own transaction, so a cancelled call keeps what it has done and other work runs in between. */
async function refresh(index: PassageIndex, stamps: ReadonlyMap<string, string>, signal: AbortSignal): Promise<void> {
  const indexed = index.stamps()
  for (const file of indexed.keys()) if (!stamps.has(file)) index.drop(file)
  for (const [file, stamp] of stamps) {
    if (indexed.get(file) === stamp) continue
    signal.throwIfAborted()
    // A file that is not text, or is too large, is recorded as empty, and so is not read again until it changes.
    index.put(file, stamp, await readText(file, file).then(withoutBom, () => ""))
  }
}
