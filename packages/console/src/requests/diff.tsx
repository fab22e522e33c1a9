import type { JSX } from "preact"
import { Failure } from "../controls/states.tsx"
import { get } from "../daemon/client.ts"
import { useLoaded } from "../daemon/hooks.ts"
import { words } from "./words.ts"

/** More than this are drawn as one piece of text, with no colours. */
const COLOURED_LINES = 3000

const TONES: Readonly<Record<string, string>> = { "+": "good", "-": "bad", "@": "faint" }

/** The lines of a unified diff. Between a file's first line and its first hunk, a `+` or `-` marks no change. */
export function Diff({ lines }: { lines: ReadonlyArray<string> }): JSX.Element {
  let inHeader = false
  return (
    <pre class="quote diff" tabIndex={0}>
      {lines.slice(0, COLOURED_LINES).map((line) => {
        const beginsFile = line.startsWith("diff --git ")
        inHeader = beginsFile || (inHeader && !line.startsWith("@@"))
        return <span class={beginsFile ? "file" : inHeader ? "faint" : TONES[line.charAt(0)]}>{`${line}\n`}</span>
      })}
      <span>{lines.slice(COLOURED_LINES).join("\n")}</span>
    </pre>
  )
}

/** All that a request has changed in its work folder, by commands too. It is read again when `asOf` changes. */
export function Changes({ request, asOf }: { request: string; asOf: ReadonlyArray<unknown> }): JSX.Element | null {
  const t = words()
  const { value, error } = useLoaded(() => get<{ diff: string }>(`requests/${request}/diff`), asOf)
  if (!value?.diff && !error) return null
  return (
    <section class="stack" aria-label={t.changes}>
      <h3 class="label">{t.changes}</h3>
      <Failure error={error} />
      {value?.diff && <Diff lines={value.diff.replace(/\n$/, "").split("\n")} />}
    </section>
  )
}
