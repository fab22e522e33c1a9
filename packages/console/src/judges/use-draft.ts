import type { Checked, JudgeText } from "@village/server/views/bodies"
import { useEffect, useLayoutEffect, useState } from "preact/hooks"
import { kept } from "../browser/kept.ts"
import { call, Refused } from "../daemon/client.ts"
import { type Action, type Loaded, useAction, useLoaded } from "../daemon/hooks.ts"
import { revision } from "../daemon/village.ts"

const TYPING_PAUSE_MS = 250

/** By judge: the unsaved text, and the digest of the file that it was made from. They survive leaving the editor. */
const drafts = kept<ReadonlyArray<JudgeText & { readonly id: string }>>(sessionStorage, "drafts", [])
addEventListener("beforeunload", (event) => drafts.value.length > 0 && event.preventDefault())

const forget = (id: string, text: string): void => {
  const others = drafts.value.filter((draft) => draft.id !== id || draft.text !== text)
  if (others.length < drafts.value.length) drafts.value = others
}

/** A tab that is out of sight does not watch the file, and would later take its own edit, saved in another, for a conflict. */
const saves = new BroadcastChannel("village.judge-saves")
saves.addEventListener("message", ({ data: { id, text } }) => forget(id, text))

export interface Draft {
  readonly text: string
  readonly unsaved: boolean
  /** The file on disk is no longer the one that the draft was made from. */
  readonly conflict: boolean
  /** The latest findings, and whether they are of the text as it now is. */
  readonly checked: Loaded<Checked & { readonly text: string }>
  readonly isChecked: boolean
  /** The text, once it is known to have no errors. */
  readonly valid: string | undefined
  readonly canSave: boolean
  readonly edit: (text: string) => void
  readonly discard: () => void
  /** The person has seen the change on disk, and the next save may replace it. */
  readonly overrule: () => void
  readonly save: Action<unknown>
}

export function useDraft(id: string, disk: JudgeText, file: Loaded<JudgeText>): Draft {
  const current = (): JudgeText | undefined => drafts.value.find((draft) => draft.id === id)
  /** Text that is the same as the file's is no draft. */
  function keep({ text, digest }: JudgeText, onDisk = disk): void {
    const others = drafts.value.filter((draft) => draft.id !== id)
    drafts.value = text === onDisk.text ? others : [...others, { id, text, digest }]
  }
  const { text, digest } = current() ?? disk
  // Somebody else may have saved this very text. Kept as a draft, it would conflict with their next save.
  useLayoutEffect(() => forget(id, disk.text), [disk.text])

  const [settled, setSettled] = useState(text)
  useEffect(() => {
    const timer = setTimeout(() => setSettled(text), TYPING_PAUSE_MS)
    return () => clearTimeout(timer)
  }, [text])
  const checked = useLoaded(
    async () => ({ ...(await call<Checked>("POST", `judges/${id}/check`, { text: settled })), text: settled }),
    [settled, revision.value],
  )

  const save = useAction(async () => {
    try {
      const saved = await call<JudgeText>("PUT", `judges/${id}`, { text, digest })
      // oxlint-disable-next-line unicorn/require-post-message-target-origin -- a channel's has no such parameter
      saves.postMessage({ id, text })
      file.set(saved)
      // Whatever was typed meanwhile is a draft of the new file.
      keep({ text: current()?.text ?? text, digest: saved.digest }, saved)
    } catch (error) {
      if (!(error instanceof Refused && error.status === 409)) throw error
      file.reload()
    }
  }, [text])

  const unsaved = text !== disk.text
  const conflict = unsaved && digest !== disk.digest && !save.busy
  const isChecked = checked.value?.text === text
  return {
    text,
    unsaved,
    conflict,
    checked,
    isChecked,
    valid: isChecked && checked.value?.problems.length === 0 ? text : undefined,
    // The daemon checks again, so a save need not wait for the findings on the last few keys.
    canSave: unsaved && !conflict && !(isChecked && checked.value?.problems.length),
    edit: (typed) => keep({ text: typed, digest: unsaved ? digest : disk.digest }),
    discard: () => keep(disk),
    overrule: () => keep({ text, digest: disk.digest }),
    save,
  }
}
