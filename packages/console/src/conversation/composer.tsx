import type { Village } from "@village/server/views/bodies"
import type { JSX } from "preact"
import { useEffect } from "preact/hooks"
import { MessageBox } from "../controls/message-box.tsx"
import { Failure } from "../controls/states.tsx"
import { useAction } from "../daemon/hooks.ts"
import { addressee } from "./addressee.ts"
import { AttachButton, Attachments, uploadsOf, useDroppedFiles } from "./attachments.tsx"
import { changeDraft, draftOf, filesOf, setFiles, wantsFocus } from "./current.ts"
import { sendOnce } from "./send-once.ts"
import { words } from "./words.ts"

interface Props {
  readonly village: Village
  readonly conversation: string
  /** The request that a message can be added to. */
  readonly steerable: string | undefined
  readonly onSent: () => void
}

export function Composer({ village, conversation, steerable, onSent }: Props): JSX.Element {
  const t = words()
  const { text: message = "" } = draftOf(conversation)
  const to = addressee.value
  const files = filesOf(conversation)
  useEffect(() => {
    if (wantsFocus.value) document.getElementById("message")?.focus()
    wantsFocus.value = false
  }, [wantsFocus.value])

  const send = useAction(
    async (steered: string | undefined) => {
      const attachments = await uploadsOf(files)
      if (steered) await sendOnce(`requests/${steered}/messages`, { message })
      else await sendOnce("requests", { message, attachments, to, conversation, stream: true, attended: true })
      // Only what was accepted is cleared, so neither a refusal nor quick typing loses anything.
      const { text = "" } = draftOf(conversation)
      if (text.startsWith(message)) changeDraft(conversation, { text: text.slice(message.length) })
      const addedSince = filesOf(conversation).filter((file) => !files.includes(file))
      setFiles(conversation, addedSince)
      onSent()
    },
    [message, to, files],
  )
  const canSend = message.trim() !== "" && !send.busy
  const canSteer = canSend && files.length === 0

  const attach = (picked: FileList | null): void =>
    setFiles(conversation, [...filesOf(conversation), ...(picked ?? [])])
  useDroppedFiles(attach)
  function paste(event: ClipboardEvent): void {
    const pasted = event.clipboardData
    // An office program puts a picture of the text on the clipboard beside the text itself.
    if (!pasted?.files.length || pasted.types.includes("text/plain")) return
    event.preventDefault()
    attach(pasted.files)
  }

  function steer(): void {
    if (!canSteer) return
    send.run(steerable)
    wantsFocus.value = true
  }

  return (
    <form
      class="composer stack"
      onSubmit={(event) => {
        event.preventDefault()
        if (canSend) send.run(undefined)
      }}
      onPaste={paste}
    >
      <Failure error={send.error} />
      <Attachments
        names={files.map(({ name }) => name)}
        onRemove={(at) => setFiles(conversation, files.toSpliced(at, 1))}
      />
      <MessageBox
        id="message"
        label={t.message}
        value={message}
        onChange={(text) => changeDraft(conversation, { text })}
      />
      <div class="row">
        <AttachButton onPick={attach} />
        <Addressees village={village} onChoose={(id) => changeDraft(conversation, { to: id })} />
        {steerable && (
          <button type="button" class="button" title={t.steerHelp} aria-disabled={!canSteer} onClick={steer}>
            {t.steer}
          </button>
        )}
        <button class="button primary" title={t.sendHelp} aria-disabled={!canSend}>
          {t.send}
        </button>
      </div>
    </form>
  )
}

function Addressees({ village, onChoose }: { village: Village; onChoose: (id: string) => void }): JSX.Element {
  const t = words()
  return (
    <label class="row faint">
      <span>{t.to}</span>
      <select
        class="field"
        aria-label={t.to}
        value={addressee.value}
        onChange={({ currentTarget }) => onChoose(currentTarget.value)}
      >
        <optgroup label={t.servants}>
          {village.servants.map(({ id, name }) => (
            <option value={id}>{name}</option>
          ))}
        </optgroup>
        <optgroup label={t.judges} hidden={village.judges.length === 0}>
          {village.judges.map(({ id, name, status }) => (
            <option value={id} disabled={status !== "active"}>
              {name}
            </option>
          ))}
        </optgroup>
      </select>
    </label>
  )
}
