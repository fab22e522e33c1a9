// Answering a message or a question, accepting a draft, and forwarding.
import type { Settlement } from "@village/core/requests/inbox"
import type { WholeItem } from "@village/server/views/bodies"
import type { JSX } from "preact"
import { useRef } from "preact/hooks"
import { useDeliberate } from "../controls/use-deliberate.ts"
import { words } from "./words.ts"
import { forgetReply, keepReply, replyTo } from "./unsent.ts"
import { useKeys } from "./use-keys.ts"

interface Props {
  readonly item: WholeItem
  readonly onSettle: (settlement: Settlement) => void
}

export function Reply({ item, onSettle }: Props): JSX.Element {
  const t = words()
  const { id, draft, draftBy = "", names, mustMeetSchema, forwardTo } = item
  const box = useRef<HTMLTextAreaElement>(null)
  const text = replyTo(id) ?? draft ?? ""
  const isDraft = draft !== undefined
  const isEdited = isDraft && text !== draft
  const deliberately = useDeliberate([])

  function send(): void {
    if (text === draft) onSettle({ accept: true })
    else if (text.trim()) onSettle({ answer: text })
    else box.current?.focus()
  }
  useKeys((key) => {
    if (key === "e") box.current?.focus()
    else if (key === "a") send()
    return key === "e" || key === "a"
  })

  return (
    <div class="stack reply">
      <div class="row apart">
        <label class="label" for="reply">
          {isDraft ? t.draftBy(names[draftBy] ?? draftBy) : t.yourAnswer}
        </label>
        <Key name="e" />
      </div>
      <textarea
        id="reply"
        class="field"
        ref={box}
        aria-keyshortcuts="e"
        value={text}
        onInput={({ currentTarget }) => keepReply(id, currentTarget.value)}
        onKeyDown={({ key, ctrlKey, metaKey, repeat, isComposing, currentTarget }) => {
          if (key === "Enter" && (ctrlKey || metaKey) && !repeat) send()
          else if (key === "Escape" && !isComposing) currentTarget.closest("article")?.focus()
        }}
      />
      {mustMeetSchema && <p class="small faint">{t.mustMeetSchema}</p>}
      <div class="row wrap apart">
        <div class="row">
          <button class="button primary" aria-keyshortcuts="a Control+Enter" {...deliberately(send)}>
            {isEdited ? t.acceptEdited : isDraft ? t.accept : t.answer}
            <Key name={isDraft && !isEdited ? "a" : "Ctrl ↵"} />
          </button>
          {isEdited && (
            <button class="button quiet" onClick={() => forgetReply(id)}>
              {t.restoreDraft}
            </button>
          )}
        </div>
        {forwardTo.length > 0 && <Forward item={item} onSettle={onSettle} />}
      </div>
    </div>
  )
}

function Forward({ item: { forwardTo }, onSettle }: Props): JSX.Element {
  const t = words()
  const choice = useRef<HTMLSelectElement>(null)
  useKeys((key) => {
    if (key === "f") choice.current?.focus()
    return key === "f"
  })
  return (
    <form
      class="row forward"
      onSubmit={(event) => {
        event.preventDefault()
        onSettle({ to: choice.current!.value })
      }}
    >
      <select
        class="field"
        ref={choice}
        required
        aria-label={t.forwardTo}
        aria-keyshortcuts="f"
        onKeyDown={(event) => {
          if (event.key !== "Enter" || !event.currentTarget.value) return
          event.preventDefault()
          event.currentTarget.form?.requestSubmit()
        }}
      >
        <option value="">{t.forwardTo}…</option>
        {Array.from(
          Map.groupBy(forwardTo, ({ kind }) => kind),
          ([kind, members]) => (
            <optgroup label={{ person: t.people, servant: t.servants, judge: t.judges }[kind]}>
              {members.map(({ id, name }) => (
                <option value={id}>{name}</option>
              ))}
            </optgroup>
          ),
        )}
      </select>
      <button class="button">
        {t.forward}
        <Key name="f" />
      </button>
    </form>
  )
}

export const Key = ({ name }: { name: string }): JSX.Element => <kbd aria-hidden="true" data-key={name} />
