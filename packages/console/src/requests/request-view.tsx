import type { Exchange, Timeline } from "@village/server/views/bodies"
import type { JSX } from "preact"
import { RequestBadge } from "../controls/badge.tsx"
import { Icon } from "../controls/icon.tsx"
import { Markdown } from "../controls/markdown.tsx"
import { Failure, Pending } from "../controls/states.tsx"
import { get } from "../daemon/client.ts"
import { useLoaded } from "../daemon/hooks.ts"
import { linkTo } from "../daemon/place.ts"
import { useRefresh } from "../daemon/use-refresh.ts"
import { nameOf } from "../daemon/village.ts"
import { dollars, duration, figure, moment } from "../words/figures.ts"
import { words } from "./words.ts"
import { Approvals, isUnanswered } from "./approvals.tsx"
import { CancelButton } from "./cancel-button.tsx"
import { Changes } from "./diff.tsx"
import { leftList } from "./request-list.tsx"
import { Rows } from "./rows.tsx"

const REFRESH_MS = 500

export function RequestView({ id }: { id: string }): JSX.Element {
  const t = words()
  const loaded = useLoaded(() => get<Timeline>(`requests/${id}/timeline`), [])
  const timeline = loaded.value
  useRefresh(loaded, timeline?.status === "running" && REFRESH_MS)
  const isAnswered = timeline?.status === "answered"
  const exchange = useLoaded(
    async () => (isAnswered ? get<Exchange>(`requests/${id}/exchange`) : undefined),
    [isAnswered],
  )
  const author = exchange.value?.author
  if (!timeline) return <Pending of={loaded} />

  const { message, conversation, to, caller, customer, status, created, now, rows } = timeline
  const [whole] = rows
  const calls = rows.filter(({ kind, end }) => kind === "tool" && end !== null).length
  const facts = [
    [t.to, nameOf(to)],
    [t.answeredBy, author && author !== to && nameOf(author)],
    [t.caller, caller],
    [t.customer, customer],
    [t.when, moment(created)],
    [t.duration, whole && duration((whole.end ?? now) - whole.start)],
    [t.tokensInOut, whole && `${figure(whole.inputTokens)} / ${figure(whole.outputTokens)}`],
    [t.cost, whole?.cost !== undefined && dollars(whole.cost) + (whole.unpriced ? t.unpriced(whole.unpriced) : "")],
  ].filter(([, value]) => value)

  return (
    <section class="page" aria-label={t.timeline}>
      <header class="stack">
        <div class="row apart small">
          <a class="row" href={linkTo("requests", undefined, leftList.query)}>
            <Icon name="back" />
            {t.views.requests}
          </a>
          <span class="mono faint clip">{id}</span>
          <a class="row" href={linkTo("conversations", conversation)}>
            <Icon name="talk" />
            {t.conversation}
          </a>
        </div>
        <div class="row request-title">
          <h2 class="text">{message}</h2>
          <RequestBadge of={timeline} />
          {status === "running" && <CancelButton request={id} />}
        </div>
        <dl class="facts">
          {facts.map(([name, value]) => (
            <div>
              <dt class="faint small">{name}</dt>
              <dd>{value}</dd>
            </div>
          ))}
        </dl>
      </header>
      <Failure error={loaded.error} />
      <Approvals key={status} query={`request=${encodeURIComponent(id)}`} show={isUnanswered} onRequestPage />
      <Rows request={id} rows={rows} now={now} />
      {calls > 0 && <Changes request={id} asOf={[status, calls]} />}
      {whole?.reply && (
        <section class="stack">
          <h3 class="label">{t.outcome}</h3>
          {isAnswered ? <Markdown text={whole.reply} /> : <p class="text bad">{whole.reply}</p>}
        </section>
      )}
    </section>
  )
}
