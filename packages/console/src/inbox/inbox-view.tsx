import type { JSX } from "preact"
import { words } from "./words.ts"

export function InboxView(): JSX.Element {
  const t = words()
  return (
    <section class="page" aria-label={t.views.inbox}>
      <h2>{t.views.inbox}</h2>
    </section>
  )
}
