import type { RequestSummary } from "@village/server/views/bodies"
import type { JSX } from "preact"
import { useLayoutEffect, useRef } from "preact/hooks"
import { RequestBadge } from "../controls/badge.tsx"
import { Empty, Failure, Pending } from "../controls/states.tsx"
import { goTo, linkTo, place, type Query, queryString } from "../daemon/place.ts"
import { nameOf } from "../daemon/village.ts"
import { figure, moment } from "../words/figures.ts"
import { Filters } from "./filters.tsx"
import { useSearch } from "./use-search.ts"
import { words } from "./words.ts"

/** Where the list was when a request was last opened from it. */
export const leftList: { query: Query; opened?: string | undefined } = { query: {} }

export function RequestList(): JSX.Element {
  const t = words()
  const { query } = place.value
  const { before, ...filters } = query
  const isFiltered = queryString(filters) !== ""
  const page = useSearch(query, isFiltered)
  const { requests, next, isSearching } = page.value ?? {}
  const turnTo = (start: string | undefined): void => goTo(linkTo("requests", undefined, { ...filters, before: start }))
  const [title, help] = isFiltered || before ? [t.noMatches, t.noMatchesHelp] : [t.noRequests, t.noRequestsHelp]
  return (
    <section class="page" aria-label={t.views.requests}>
      <header class="row apart wrap">
        <h2>{t.views.requests}</h2>
        <div class="row">
          {isFiltered && (
            <a class="button quiet" href={linkTo("requests")}>
              {t.clearFilters}
            </a>
          )}
          <button class="button" aria-disabled={!before} onClick={() => before && turnTo(undefined)}>
            {t.newer}
          </button>
          <button class="button" aria-disabled={!next} onClick={() => next && turnTo(next)}>
            {t.older}
          </button>
        </div>
      </header>
      <Filters />
      {requests ? <Failure error={page.error} /> : <Pending of={page} />}
      {requests?.length === 0 && !isSearching && <Empty icon="list" title={title} help={help} />}
      {requests && requests.length > 0 && <Table requests={requests} />}
      <p class="faint" role="status">
        {isSearching && t.searching}
      </p>
    </section>
  )
}

function Table({ requests }: { requests: ReadonlyArray<RequestSummary> }): JSX.Element {
  const t = words()
  const opened = useRef<HTMLAnchorElement>(null)
  useLayoutEffect(() => {
    opened.current?.focus()
    leftList.opened = undefined
  }, [])
  return (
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
                <a
                  href={linkTo("requests", request)}
                  ref={request === leftList.opened ? opened : null}
                  onClick={() => Object.assign(leftList, { query: place.value.query, opened: request })}
                >
                  {message.trim() || request}
                </a>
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
  )
}
