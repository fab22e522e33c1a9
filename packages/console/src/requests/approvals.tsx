import { signal } from "@preact/signals"
import type { Approval } from "@village/server/views/bodies"
import type { JSX } from "preact"
import { useLayoutEffect } from "preact/hooks"
import { Failure } from "../controls/states.tsx"
import { useDeliberate } from "../controls/use-deliberate.ts"
import { useKeptFocus } from "../controls/use-kept-focus.ts"
import { call, get } from "../daemon/client.ts"
import { useAction, useLoaded } from "../daemon/hooks.ts"
import { linkTo, place } from "../daemon/place.ts"
import { nameOf, waitingApprovals } from "../daemon/village.ts"
import { words } from "./words.ts"

export const isUnanswered = ({ status }: Approval): boolean => status === "waiting" || status === "pending"

interface Props {
  /** Picks those that are loaded, and `show` those of them that are shown. */
  readonly query: string
  readonly show: (approval: Approval) => boolean
  /** While a request's page is open, its approvals are shown there alone. */
  readonly onRequestPage?: boolean
  readonly onAnswered?: () => void
}

export function Approvals({ query, show, onRequestPage = false, onAnswered }: Props): JSX.Element {
  const { value, reload } = useLoaded(() => get<Array<Approval>>(`approvals?${query}`), [query, waitingApprovals.value])
  const { view, id } = place.value
  const belongsHere = ({ request }: Approval): boolean => onRequestPage === (view === "requests" && id === request)
  function answered(): void {
    reload()
    onAnswered?.()
  }
  return (
    <div class="approvals" aria-live="polite">
      {value
        ?.filter((approval) => show(approval) && belongsHere(approval))
        .map((approval) => (
          <ApprovalCard key={approval.id} approval={approval} withLink={!onRequestPage} onAnswered={answered} />
        ))}
    </div>
  )
}

/** Goes up when a card comes or goes anywhere on the page, which may move the others. */
const shifts = signal(0)

function shift(): void {
  shifts.value++
}

export function ApprovalCard(props: { approval: Approval; withLink: boolean; onAnswered: () => void }): JSX.Element {
  const t = words()
  const { id, status, request, agent, kind, lines } = props.approval
  const wish = t.wishes[kind](nameOf(agent))
  const { run, error } = useAction((answer: string) =>
    call("POST", `approvals/${id}`, { answer }).then(props.onAnswered),
  )
  const deliberately = useDeliberate([shifts.value, place.value])
  useLayoutEffect(() => {
    shift()
    return shift
  }, [])
  const answering = (answer: string) =>
    deliberately(() => {
      shift()
      run(answer)
    })
  return (
    <section class="approval stack" aria-label={wish} tabIndex={-1} ref={useKeptFocus(".approval")}>
      <div class="row apart">
        <h3>{wish}</h3>
        {props.withLink && (
          <a class="small" href={linkTo("requests", request)}>
            {t.request}
          </a>
        )}
      </div>
      {status === "pending" && <p class="small">{t.wasRefused}</p>}
      <pre class="quote">{lines.join("\n")}</pre>
      <div class="row wrap">
        <button class="button primary" {...answering("once")}>
          {t.once}
        </button>
        <button class="button" {...answering("no")}>
          {t.refuse}
        </button>
        <button class="button quiet" {...answering("always")}>
          {t.always[kind]}
        </button>
      </div>
      <Failure error={error} />
    </section>
  )
}
