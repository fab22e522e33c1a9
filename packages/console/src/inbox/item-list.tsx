import type { InboxPage, ItemKind } from "@village/core/requests/inbox"
import type { JSX } from "preact"
import { Badge } from "../controls/badge.tsx"
import { holder } from "../daemon/client.ts"
import { goTo, linkTo, place } from "../daemon/place.ts"
import { nameOf, village } from "../daemon/village.ts"
import { moment } from "../words/figures.ts"
import { words } from "./words.ts"
import { keepInView } from "../controls/in-view.ts"

const TONES = { message: "good", question: "good", label: "plain", audit: "plain", approval: "warn" } as const

const KindBadge = ({ kind }: { kind: ItemKind }): JSX.Element => <Badge tone={TONES[kind]} text={words().kinds[kind]} />

/** Up to the first line that the village added, such as the one before a draft. */
const previewOf = (text: string): string => text.slice(0, 300).split(/\n\n[[［]/, 1)[0]!

export function ItemList({ page: { items, next } }: { page: InboxPage }): JSX.Element {
  const t = words()
  const { id: open, query } = place.value
  const isOwner = holder.value?.kind === "owner"
  return (
    <>
      <ul class="card items">
        {items.map(({ id, kind, to, text, time }) => (
          <li key={id}>
            <a href={linkTo("inbox", id, query)} aria-current={id === open} ref={id === open ? keepInView : null}>
              <span class="row small faint">
                <KindBadge kind={kind} />
                <span class="clip">{isOwner && (to === "user" ? t.user : nameOf(to))}</span>
                <time>{moment(time)}</time>
              </span>
              <span class="preview">{previewOf(text)}</span>
            </a>
          </li>
        ))}
      </ul>
      {(query.after || next) && (
        <div class="row apart small">
          {query.after && <a href={linkTo("inbox", undefined, { to: query.to })}>{t.oldest}</a>}
          {next && <a href={linkTo("inbox", undefined, { to: query.to, after: next })}>{t.later}</a>}
        </div>
      )}
    </>
  )
}

/** The owner sees everybody's items, and can keep to one person's. */
export function Recipients(): JSX.Element | null {
  const t = words()
  const people = village.value?.people ?? []
  if (people.length === 0) return null
  return (
    <select
      class="field"
      aria-label={t.whose}
      value={place.value.query.to ?? ""}
      onChange={({ currentTarget }) => goTo(linkTo("inbox", undefined, { to: currentTarget.value }))}
    >
      <option value="">{t.everybody}</option>
      <option value="user">{t.questionsAndApprovals}</option>
      {people.map(({ id, name }) => (
        <option value={id}>{name}</option>
      ))}
    </select>
  )
}
