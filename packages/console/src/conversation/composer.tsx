import type { Village } from "@village/server/views/bodies"
import type { JSX } from "preact"
import { kept } from "../browser/kept.ts"
import { MessageBox } from "../controls/message-box.tsx"
import { Failure } from "../controls/states.tsx"
import { call } from "../daemon/client.ts"
import { useAction } from "../daemon/hooks.ts"
import { words } from "./words.ts"
import { addressee, chosenAddressee } from "./addressee.ts"

const unsent = kept(sessionStorage, "message", "")

interface Props {
  readonly village: Village
  readonly conversation: string
  readonly onSent: () => void
}

export function Composer({ village: { servants, judges }, conversation, onSent }: Props): JSX.Element {
  const t = words()
  const message = unsent.value
  const send = useAction(async () => {
    await call("POST", "requests", { message, to: addressee.value, conversation, stream: true, attended: true })
    // The box is cleared only of what was accepted, so neither a refusal nor quick typing loses anything.
    if (unsent.value.startsWith(message)) unsent.value = unsent.value.slice(message.length)
    onSent()
  })
  const ready = message.trim() !== "" && !send.busy
  return (
    <form
      class="composer stack"
      onSubmit={(event) => {
        event.preventDefault()
        if (ready) send.run(undefined)
      }}
    >
      <Failure error={send.error} />
      <MessageBox id="message" label={t.message} value={message} onChange={(typed) => (unsent.value = typed)} />
      <div class="row apart">
        <label class="row faint">
          {t.to}
          <select
            class="field"
            aria-label={t.to}
            value={addressee.value}
            onChange={({ currentTarget }) => (chosenAddressee.value = currentTarget.value)}
          >
            <optgroup label={t.servants}>
              {servants.map(({ id, name }) => (
                <option value={id}>{name}</option>
              ))}
            </optgroup>
            <optgroup label={t.judges} hidden={judges.length === 0}>
              {judges.map(({ id, name, status }) => (
                <option value={id} disabled={status !== "active"}>
                  {name}
                </option>
              ))}
            </optgroup>
          </select>
        </label>
        <button class="button primary" title={t.sendHelp} aria-disabled={!ready}>
          {t.send}
        </button>
      </div>
    </form>
  )
}
