import type { Timeline } from "@village/server/views/bodies"
import type { JSX } from "preact"
import { useEffect } from "preact/hooks"
import { RequestBadge } from "../controls/badge.tsx"
import { Icon } from "../controls/icon.tsx"
import { Failure, Pending } from "../controls/states.tsx"
import { get } from "../daemon/client.ts"
import { useLoaded } from "../daemon/hooks.ts"
import { linkTo } from "../daemon/place.ts"
import { inSight, nameOf } from "../daemon/village.ts"
import { dollars, duration, figure, moment } from "../words/figures.ts"
import { words } from "./words.ts"
import { Approvals } from "./approvals.tsx"
import { CancelButton } from "./cancel-button.tsx"
import { Rows } from "./rows.tsx"

const REFRESH_MS = 500

export function RequestView({ id }: { id: string }): JSX.Element {
  const t = words()
  const loaded = useLoaded(() => get<Timeline>(`requests/${id}/timeline`), [])
  const timeline = loaded.value
  useEffect(() => {
    const timer = timeline?.status === "running" && inSight.value ? setTimeout(loaded.reload, REFRESH_MS) : undefined
    return () => clearTimeout(timer)
  }, [timeline, loaded.error, inSight.value])
  if (!timeline) return <Pending of={loaded} />

  const { message, to, status, created, now, rows } = timeline
  const [whole] = rows
  const facts = [
    [t.to, nameOf(to)],
    [t.when, moment(created)],
    [t.duration, whole && duration((whole.end ?? now) - whole.start)],
    [t.tokensInOut, whole && `${figure(whole.inputTokens)} / ${figure(whole.outputTokens)}`],
    [t.cost, whole?.cost !== undefined && dollars(whole.cost) + (whole.unpriced ? t.unpriced(whole.unpriced) : "")],
  ].filter(([, value]) => value)

  return (
    <section class="page" aria-label={t.timeline}>
      <header class="stack">
        <div class="row apart small">
          <a class="row" href={linkTo("requests")}>
            <Icon name="back" />
            {t.views.requests}
          </a>
          <span class="mono faint">{id}</span>
        </div>
        <div class="row">
          <h2 class="clip">{message}</h2>
          <RequestBadge of={timeline} />
          {status === "running" && <CancelButton request={id} />}
        </div>
        <dl class="facts">
          {facts.map(([name, value]) => (
            <div>
              <dt class="faint small">{name}</dt>
              <dd class="clip">{value}</dd>
            </div>
          ))}
        </dl>
      </header>
      <Failure error={loaded.error} />
      <Approvals key={status} query={`request=${encodeURIComponent(id)}`} show={({ status }) => status === "pending"} />
      <Rows rows={rows} now={now} />
      {whole?.reply && (
        <section class="stack">
          <h3 class="label">{t.outcome}</h3>
          <p class={status === "answered" ? "text" : "text bad"}>{whole.reply}</p>
        </section>
      )}
    </section>
  )
}
