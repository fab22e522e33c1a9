import type { JSX } from "preact"
import { useState } from "preact/hooks"
import { Icon } from "./icon.tsx"
import { words } from "./words.ts"

const SHOWN_MS = 2000

export function CopyButton({ label, text }: { label: string; text: string }): JSX.Element | null {
  const [outcome, setOutcome] = useState<"copied" | "notCopied">()
  // Browsers keep the clipboard from a page that came over plain HTTP from another machine.
  if (!isSecureContext) return null

  async function copy(): Promise<void> {
    await navigator.clipboard.writeText(text).then(
      () => setOutcome("copied"),
      () => setOutcome("notCopied"),
    )
    setTimeout(() => setOutcome(undefined), SHOWN_MS)
  }

  return (
    <button type="button" class="button quiet" aria-live="polite" onClick={copy}>
      <Icon name={outcome === "copied" ? "check" : "copy"} />
      {outcome ? words()[outcome] : label}
    </button>
  )
}
