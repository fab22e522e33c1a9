import { useEffect, useState } from "preact/hooks"
import { type Loaded, useLoaded } from "../daemon/hooks.ts"

/** A report, and the judge's text that it is of. */
export type Report<Value> = Value & { readonly text: string }

/**
 * Keeps a report up with the text, for as long as there is one. A report may take seconds, so the next waits for the last,
 * and whatever was typed in between is passed over.
 */
export function useReport<Value>(
  text: string | undefined,
  load: (text: string) => Promise<Value>,
  inputs: ReadonlyArray<unknown> = [],
): Loaded<Report<Value> | undefined> {
  const [asked, setAsked] = useState(text)
  const [isBusy, setBusy] = useState(false)
  useEffect(() => {
    if (!isBusy && text !== undefined) setAsked(text)
  }, [isBusy, text])
  const loaded = useLoaded<Report<Value> | undefined>(async () => {
    if (asked === undefined) return undefined
    setBusy(true)
    return { ...(await load(asked).finally(() => setBusy(false))), text: asked }
  }, [asked, ...inputs])
  return { ...loaded, error: asked === text ? loaded.error : undefined }
}
