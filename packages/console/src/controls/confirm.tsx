import type { ComponentChildren, JSX } from "preact"
import { useId, useLayoutEffect, useRef } from "preact/hooks"
import { words } from "./words.ts"

interface Props {
  readonly title: string
  /** What the button that goes ahead says. */
  readonly action: string
  readonly onConfirm: () => void
  /** Called whatever the answer, once the focus is back where it was. */
  readonly onClose: () => void
  /** What will come of it. */
  readonly children: ComponentChildren
}

/** Asks before something is lost or broken. The focus starts on the refusal, so a stray Enter does no harm. */
export function Confirm({ title, action, onConfirm, onClose, children }: Props): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null)
  const id = useId()
  useLayoutEffect(() => dialog.current!.showModal(), [])
  return (
    <dialog ref={dialog} class="confirm" aria-labelledby={id} aria-describedby={`${id}-why`} onClose={onClose}>
      <form method="dialog" class="stack">
        <h2 id={id}>{title}</h2>
        <p id={`${id}-why`}>{children}</p>
        <div class="row wrap">
          <button class="button">{words().goBack}</button>
          <button class="button harmful" onClick={onConfirm}>
            {action}
          </button>
        </div>
      </form>
    </dialog>
  )
}
