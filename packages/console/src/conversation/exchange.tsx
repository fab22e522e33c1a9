import type { RequestResult } from "@village/core/requests/result"
import type { RequestSummary } from "@village/server/views/bodies"
import type { JSX } from "preact"
import { useEffect } from "preact/hooks"
import { Badge, RequestBadge } from "../controls/badge.tsx"
import { Failure } from "../controls/states.tsx"
import { get } from "../daemon/client.ts"
import { useLoaded } from "../daemon/hooks.ts"
import { linkTo } from "../daemon/place.ts"
import { activity, inSight, nameOf } from "../daemon/village.ts"
import { CancelButton } from "../requests/cancel-button.tsx"
import { words } from "./words.ts"
import { useLiveText, type Writing } from "./use-live-text.ts"

/** Of what a delegate is writing, only this much of the end is shown. */
const GLIMPSE_CHARS = 160
/** How often a running request is asked what it waits for. */
const REFRESH_MS = 1000

interface Props {
  readonly summary: RequestSummary
  readonly followed: boolean
  readonly onWaiting: (isWaiting: boolean) => void
}

/** One request of the conversation: the person's message, and what came of it. */
export function Exchange({ summary, followed, onWaiting }: Props): JSX.Element {
  const t = words()
  const { request, message, to } = summary
  const writings = useLiveText(request, followed)
  const { value: latest, error, reload } = useLoaded(() => get<RequestResult>(`requests/${request}`), [summary.status])
  const result = latest?.status === "running" ? undefined : latest
  // A request that waited can end with no sign of it in the list.
  const { status, returned } = result ?? summary
  // Approvals have cards of their own.
  const waitingFor = latest?.waitingFor?.filter(({ kind }) => kind !== "approval") ?? []
  useEffect(() => onWaiting(waitingFor.length > 0), [waitingFor.length > 0])
  useEffect(() => {
    const timer = status === "running" && inSight.value ? setTimeout(reload, REFRESH_MS) : undefined
    return () => clearTimeout(timer)
  }, [latest, error, status, inSight.value])
  const live = writings.findLast(({ toUser }) => toUser)
  const answer = result ? result.answer : live?.text
  return (
    <article class="exchange" aria-busy={!result}>
      <p class="said text">{message}</p>
      <div class="row wrap">
        <strong class="clip">{nameOf(result?.from ?? live?.agent ?? to)}</strong>
        {(status !== "answered" || returned) && <RequestBadge of={{ status, returned }} />}
        {status === "answered" && result?.partial && <Badge tone="warn" text={t.partial} />}
        {result?.truncated && <Badge tone="warn" text={t.truncated} />}
      </div>
      {answer && <p class="text">{answer}</p>}
      {waitingFor.map(({ id, kind, to: person, text }) => (
        <p key={id} class="text">
          {kind === "question" ? text : t.waitingFor(nameOf(person))}
        </p>
      ))}
      {result?.error && status !== "cancelled" && <p class="text bad">{result.error}</p>}
      {status === "running" && <Delegates request={request} writings={writings} except={live?.agent ?? to} />}
      <Failure error={error} />
      <div class="row wrap small">
        {status === "running" && <CancelButton request={request} />}
        <a href={linkTo("requests", request)}>{t.timeline}</a>
      </div>
    </article>
  )
}

function Delegates(props: { request: string; writings: ReadonlyArray<Writing>; except: string }): JSX.Element {
  const working = activity.value?.working.filter(({ request, id }) => request === props.request && id !== props.except)
  return (
    <ul class="delegates">
      {Array.from(new Set(working?.map(({ id }) => id)), (id) => (
        <li key={id}>
          <strong>{nameOf(id)}</strong>{" "}
          {props.writings
            .find(({ agent }) => agent === id)
            ?.text.slice(-GLIMPSE_CHARS)
            .toWellFormed() ?? "…"}
        </li>
      ))}
    </ul>
  )
}
