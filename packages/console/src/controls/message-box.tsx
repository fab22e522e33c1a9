import type { JSX } from "preact"

interface Props {
  readonly id?: string
  readonly label: string
  readonly value: string
  readonly onChange: (value: string) => void
}

/** What browsers report for a key that an input method has taken. */
const COMPOSING = 229

/** Enter submits its form, unless it adds a line or only confirms what an input method offers. */
export const MessageBox = ({ id, label, value, onChange }: Props): JSX.Element => (
  <textarea
    id={id}
    class="field"
    aria-label={label}
    placeholder={label}
    value={value}
    onInput={({ currentTarget }) => onChange(currentTarget.value)}
    onKeyDown={(event) => {
      if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === COMPOSING) return
      event.preventDefault()
      event.currentTarget.form?.requestSubmit()
    }}
  />
)
