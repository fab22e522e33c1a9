import type { Exchange as Whole, RequestSummary } from "@village/server/views/bodies"
import { Fragment, type JSX } from "preact"
import { useEffect, useState } from "preact/hooks"
import { Badge, RequestBadge } from "../controls/badge.tsx"
import { CopyButton } from "../controls/copy-button.tsx"
import { Icon } from "../controls/icon.tsx"
import { Markdown } from "../controls/markdown.tsx"
import { Failure, Sentence } from "../controls/states.tsx"
import { get } from "../daemon/client.ts"
import { useAction, useLoaded } from "../daemon/hooks.ts"
import { linkTo } from "../daemon/place.ts"
import { activity, inSight, nameOf, traffic, village } from "../daemon/village.ts"
import { MendRoute } from "../judges/mend-route.tsx"
import { Approvals } from "../requests/approvals.tsx"
import { CancelButton } from "../requests/cancel-button.tsx"
import { Attachments } from "./attachments.tsx"
import { wantsFocus } from "./current.ts"
import { Question } from "./question.tsx"
import { sendOnce } from "./send-once.ts"
import { useLiveText, type Writing } from "./use-live-text.ts"
import { words } from "./words.ts"

/** Of what a delegate is writing, only this much of the end is shown. */
const GLIMPSE_CHARS = 160

interface Props {
  readonly summary: RequestSummary
  readonly isFollowed: boolean
  readonly isLatest: boolean
  readonly showsApprovals: boolean
  readonly onEnded: () => void
  readonly onRetried: () => void
}

/** One request of the conversation: what the person said, and what came of it. */
export function Exchange({ summary, isFollowed, isLatest, showsApprovals, onEnded, onRetried }: Props): JSX.Element {
  const t = words()
  const { request, status, partial, error } = summary
  const isRunning = status === "running"
  const { writings, news } = useLiveText(request, isFollowed && inSight.value)
  const loaded = useLoaded(
    () => get<Whole>(`requests/${request}/exchange`),
    [status, news, isRunning && summary.held !== "queued" && traffic.value],
  )
  const whole = loaded.value
  const result = whole?.result
  // A request that has waited can end with no sign of it in the activity.
  useEffect(() => {
    if (isRunning && result && result.status !== "running") onEnded()
  }, [result?.status])
  const [showsRoute, setShowsRoute] = useState(false)
  const retry = useAction(async () => {
    await sendOnce(`requests/${request}/retry`)
    wantsFocus.value = true
    onRetried()
  })

  const live = isRunning ? writings.findLast(({ toUser }) => toUser) : undefined
  const answer = result?.answer || summary.answer || live?.text
  const authors =
    whole && authorsOf(whole, live?.agent ?? (isRunning ? undefined : whole.failures.at(-1)?.from) ?? summary.to)
  const helpers = isRunning ? [] : (whole?.helpers.filter((id) => !authors?.includes(id)) ?? [])
  const waitingFor = (isRunning && result?.waitingFor) || []
  return (
    <article class="exchange" aria-busy={isRunning || !result || result.status === "running"}>
      <p class="said text">{whole?.message ?? summary.message}</p>
      {whole && <AlsoSaid whole={whole} />}
      <div class="row wrap byline">
        <strong class="clip">{authors && namesOf(authors)}</strong>
        {helpers.length > 0 && <span class="faint small">{t.helpedBy(namesOf(helpers))}</span>}
        <RequestBadge of={summary} quiet />
        {result?.truncated && <Badge tone="warn" text={t.truncated} />}
      </div>
      {answer && <Markdown text={answer} />}
      {waitingFor.map((item) =>
        item.kind === "question" ? (
          <Question key={item.id} item={item} />
        ) : (
          item.kind !== "approval" && (
            <p key={item.id} class="row wrap">
              <span>{t.waitingFor(nameOf(item.to))}</span>
              <a href={linkTo("inbox", item.id)}>{t.openItem}</a>
            </p>
          )
        ),
      )}
      {error && status !== "cancelled" && <Trouble reason={error} />}
      {partial &&
        whole?.failures.filter(({ reason }) => reason !== error).map(({ reason }) => <Trouble reason={reason} />)}
      {isRunning && <Delegates request={request} writings={writings} except={authors?.[0] ?? summary.to} />}
      {isRunning && showsApprovals && (
        <Approvals query={`request=${request}`} show={(approval) => approval.status === "waiting"} />
      )}
      <Failure error={retry.error ?? (whole ? undefined : loaded.error)} />
      <div class="row wrap actions">
        {isRunning && <CancelButton request={request} />}
        {!isRunning && result?.answer && <CopyButton label={t.copyAnswer} text={result.answer} />}
        {!isRunning && (isLatest || partial || status !== "answered") && (
          <button class="button quiet" title={t.retryHelp} aria-disabled={retry.busy} onClick={retry.run}>
            <Icon name="retry" /> {t.sendAgain}
          </button>
        )}
        {Boolean(result?.routes.length) && (
          <button class="button quiet" aria-expanded={showsRoute} onClick={() => setShowsRoute(!showsRoute)}>
            <Icon name="diamond" /> {t.route}
          </button>
        )}
        <a class="button quiet" href={linkTo("requests", request)}>
          <Icon name="list" /> {t.timeline}
        </a>
      </div>
      {showsRoute && <MendRoute key={result?.routes.length} request={request} />}
    </article>
  )
}

const namesOf = (ids: ReadonlyArray<string>): string => ids.map(nameOf).join(words().comma)

/** A judge that fans out only joins what its targets wrote. */
function authorsOf({ author, helpers, result }: Whole, otherwise: string): ReadonlyArray<string> {
  const isBundle = !result.returned && helpers.length > 0 && village.value?.judges.some(({ id }) => id === author)
  return isBundle ? helpers : [author ?? otherwise]
}

const AlsoSaid = ({ whole: { attachments, followUps } }: { whole: Whole }): JSX.Element => (
  <>
    <Attachments names={attachments} />
    {followUps.map(({ from, question, message }, at) => (
      <Fragment key={at}>
        {from && <strong class="clip">{nameOf(from)}</strong>}
        {question ? <Markdown text={question} /> : <span class="steered faint small">{words().steered}</span>}
        <p class="said text">{message}</p>
      </Fragment>
    ))}
  </>
)

const Trouble = ({ reason }: { reason: string }): JSX.Element => (
  <div class="notice bad">
    <Icon name="warning" />
    <p class="text">
      <Sentence text={reason} />
    </p>
  </div>
)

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
