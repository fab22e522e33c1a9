import type { RequestSummary } from "@village/server/views/bodies"
import type { JSX } from "preact"
import { useState } from "preact/hooks"
import { RequestBadge } from "../controls/badge.tsx"
import { Empty, Failure, Pending } from "../controls/states.tsx"
import { get } from "../daemon/client.ts"
import { useLoaded } from "../daemon/hooks.ts"
import { linkTo } from "../daemon/place.ts"
import { nameOf, traffic } from "../daemon/village.ts"
import { figure, moment } from "../words/figures.ts"
import { words } from "./words.ts"

export function RequestList(): JSX.Element {
  const t = words()
  const [before, setBefore] = useState("")
  const page = useLoaded(
    () => get<{ requests: Array<RequestSummary>; next?: string }>(`requests?before=${before}`),
    [before, traffic.value],
  )
  if (!page.value) return <Pending of={page} />
  const { requests, next } = page.value
  if (requests.length === 0 && !before) return <Empty icon="list" title={t.noRequests} help={t.noRequestsHelp} />
  return (
    <section class="page" aria-label={t.views.requests}>
      <header class="row apart">
        <h2>{t.views.requests}</h2>
        {(before || next) && (
          <div class="row">
            <button class="button" aria-disabled={!before} onClick={() => setBefore("")}>
              {t.newer}
            </button>
            <button class="button" aria-disabled={!next} onClick={() => setBefore(next ?? before)}>
              {t.older}
            </button>
          </div>
        )}
      </header>
      <Failure error={page.error} />
      <div class="card">
        <table class="request-list">
          <thead>
            <tr>
              <th>{t.message}</th>
              <th class="to">{t.to}</th>
              <th class="status">{t.status}</th>
              <th class="tokens">{t.tokens}</th>
              <th class="when">{t.when}</th>
            </tr>
          </thead>
          <tbody>
            {requests.map(({ request, message, to, usage, created, ...standing }) => (
              <tr key={request}>
                <td class="clip">
                  <a href={linkTo("requests", request)}>{message}</a>
                </td>
                <td class="to clip">{nameOf(to)}</td>
                <td>
                  <RequestBadge of={standing} />
                </td>
                <td class="tokens faint">{usage && figure(usage.inputTokens + usage.outputTokens)}</td>
                <td class="when faint">{moment(created)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </section>
  )
}
