import type { Settlement } from "@village/core/requests/inbox"
import type { WholeItem } from "@village/server/views/bodies"
import type { JSX } from "preact"
import { Failure, Pending } from "../controls/states.tsx"
import { call, get, holder } from "../daemon/client.ts"
import { useAction, useLoaded } from "../daemon/hooks.ts"
import { linkTo } from "../daemon/place.ts"
import { useRefresh } from "../daemon/use-refresh.ts"
import { Approvals } from "../requests/approvals.tsx"
import { moment } from "../words/figures.ts"
import { words } from "./words.ts"
import { Said, Why } from "./context.tsx"
import { keepInView } from "../controls/in-view.ts"
import { Labels } from "./labels.tsx"
import { Reply } from "./reply.tsx"
import { forgetReply } from "./unsent.ts"

/** The sender may write again, or somebody else may settle it. */
const REFRESH_MS = 3000

function arrive(article: HTMLElement | null): void {
  article?.focus({ preventScroll: true })
  article?.parentElement?.scrollTo(0, 0)
}

export function ItemView({ id, onSettled }: { id: string; onSettled: (said: string) => void }): JSX.Element {
  const t = words()
  const route = `inbox/${encodeURIComponent(id)}`
  const loaded = useLoaded(() => get<WholeItem>(route), [])
  const item = loaded.value
  useRefresh(loaded, item?.isOpen === true && REFRESH_MS)
  const settle = useAction(async (settlement: Settlement) => {
    await call("POST", route, settlement)
    forgetReply(id)
    onSettled(outcomeOf(settlement, item!))
  })
  if (!item) return <Pending of={loaded} />

  const { kind, request, time, expires, isOpen, questions, draft } = item
  const title = draft === undefined ? t.titles[kind] : t.titles.draft
  return (
    <article class="item stack" aria-label={title} aria-busy={settle.busy} tabIndex={-1} ref={arrive}>
      <header>
        <h3>{title}</h3>
        <p class="row wrap small faint">
          <span>{t.since(moment(time))}</span>
          {isOpen && expires && <span class="warn">{t.until(moment(expires))}</span>}
          {holder.value?.kind === "owner" && <a href={linkTo("requests", request)}>{t.timeline}</a>}
        </p>
      </header>
      <Why item={item} />
      <Said item={item} />
      {!isOpen ? (
        <p class="notice warn">{t.closed}</p>
      ) : questions ? (
        <Labels questions={questions} onLabelled={(answers) => settle.run({ answers })} />
      ) : kind === "approval" ? (
        <Approvals
          query={`request=${request}`}
          show={(approval) => approval.id === id}
          onAnswered={() => onSettled(t.answered)}
        />
      ) : (
        <Reply item={item} onSettle={settle.run} />
      )}
      <div ref={settle.error ? keepInView : null}>
        <Failure error={settle.error ?? loaded.error} />
      </div>
    </article>
  )
}

function outcomeOf(settlement: Settlement, { forwardTo }: WholeItem): string {
  const t = words()
  if ("answers" in settlement) return t.labelled(Object.entries(settlement.answers).map((pair) => pair.join("=")))
  if ("to" in settlement) return t.forwarded(forwardTo.find(({ id }) => id === settlement.to)?.name ?? settlement.to)
  return "accept" in settlement ? t.accepted : t.answered
}
