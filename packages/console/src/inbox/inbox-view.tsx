// The list of what waits for people, beside the item that is open. A person's token reaches nothing but `/v1/inbox`.
import type { InboxPage } from "@village/core/requests/inbox"
import type { JSX } from "preact"
import { useState } from "preact/hooks"
import { Icon } from "../controls/icon.tsx"
import { Empty, Failure, Pending } from "../controls/states.tsx"
import { get, holder } from "../daemon/client.ts"
import { useLoaded } from "../daemon/hooks.ts"
import { goTo, linkTo, place, queryString } from "../daemon/place.ts"
import { useRefresh } from "../daemon/use-refresh.ts"
import { activity } from "../daemon/village.ts"
import { words } from "./words.ts"
import { ItemList, Recipients } from "./item-list.tsx"
import { ItemView } from "./item-view.tsx"
import { StandingApprovals } from "./standing-approvals.tsx"
import { useKeys } from "./use-keys.ts"

/** A person has no stream of activity, and the owner's says nothing of audits. */
const REFRESH_MS = 2000
/** In the address, in place of an item's id. */
const STANDING = "approvals"

export function InboxView(): JSX.Element {
  const t = words()
  const { id, query } = place.value
  const isOwner = holder.value?.kind === "owner"
  const page = useLoaded(
    () => get<InboxPage>(`inbox?${queryString(query)}`),
    [queryString(query), activity.value?.waiting.join()],
  )
  useRefresh(page, REFRESH_MS)
  const [settled, setSettled] = useState<{ readonly said: string; readonly next: string | undefined }>()

  const items = page.value?.items ?? []
  const at = items.findIndex((item) => item.id === id)
  const [previous, next] = [items[at - 1]?.id, items[at + 1]?.id]
  const link = (item?: string): string => linkTo("inbox", item, query)
  useKeys((key) => {
    const item = key === "ArrowRight" ? next : key === "ArrowLeft" ? previous : undefined
    if (item) goTo(link(item), { replace: id !== undefined })
    return item !== undefined
  })

  function goOn(said: string): void {
    const left = items.filter((item) => item.id !== id)
    const following = next ?? left[0]?.id
    page.set({ items: left, next: page.value?.next ?? null })
    page.reload()
    // They may have moved on while it was being sent.
    if (place.value.view !== "inbox" || place.value.id !== id) return
    setSettled({ said, next: following })
    goTo(link(following), { replace: true })
  }

  return (
    <section class="inbox" aria-label={t.views.inbox} data-open={id !== undefined}>
      <div class="inbox-list stack">
        <header class="row apart wrap">
          <h2 tabIndex={-1} ref={id === undefined && settled ? focusIfLost : null}>
            {t.views.inbox}
          </h2>
          {isOwner && (
            <a class="small" href={link(STANDING)}>
              {t.standing}
            </a>
          )}
        </header>
        {isOwner && <Recipients />}
        {page.value ? <Failure error={page.error} /> : <Pending of={page} />}
        {page.value && items.length === 0 && <Empty icon="check" title={t.empty} help={t.emptyHelp} />}
        {page.value && <ItemList page={page.value} />}
      </div>
      <div class="inbox-item stack">
        <div class="row apart small">
          <a class="row to-list" href={link()}>
            <Icon name="back" />
            {t.views.inbox}
          </a>
          <p class="good clip" role="status">
            {id && settled?.next === id && settled.said}
          </p>
          {at !== -1 && (
            <div class="row stepper">
              <span class="faint">{t.position(at + 1, items.length, Boolean(page.value?.next))}</span>
              <Step to={previous && link(previous)} label={t.previous} shortcut="ArrowLeft" />
              <Step to={next && link(next)} label={t.next} shortcut="ArrowRight" />
            </div>
          )}
        </div>
        {id && id !== STANDING ? <ItemView key={id} id={id} onSettled={goOn} /> : isOwner && <StandingApprovals />}
      </div>
    </section>
  )
}

function focusIfLost(heading: HTMLElement | null): void {
  if (document.activeElement === document.body) heading?.focus()
}

const Step = ({ to, label, shortcut }: { to: string | undefined; label: string; shortcut: string }): JSX.Element => (
  <button
    class={`button square ${shortcut}`}
    title={label}
    aria-label={label}
    aria-keyshortcuts={shortcut}
    aria-disabled={!to}
    onClick={() => to && goTo(to, { replace: true })}
  >
    <Icon name="back" />
  </button>
)
